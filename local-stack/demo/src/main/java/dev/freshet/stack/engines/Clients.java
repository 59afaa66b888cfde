package dev.freshet.stack.engines;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * The distribution's Connect and JDBC clients. They get a class loader of their own, because the
 * Connect client has classes of the same names as the Spark that other tests embed.
 */
public final class Clients {
  private final ClassLoader loader;

  public Clients(List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    urls.add(Clients.class.getProtectionDomain().getCodeSource().getLocation());
    loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return name.startsWith(Session.class.getName())
                ? Class.forName(name)
                : super.findClass(name);
          }
        };
  }

  public Session connect(String url) throws ReflectiveOperationException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    // Spark looks for its implementation there.
    thread.setContextClassLoader(loader);
    try {
      return (Session)
          loader
              .loadClass(ConnectSession.class.getName())
              .getConstructor(String.class)
              .newInstance(url);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  public Session jdbc(String url) throws Exception {
    Driver driver =
        (Driver) loader.loadClass("org.apache.hive.jdbc.HiveDriver").getConstructor().newInstance();
    return new JdbcSession(driver.connect(url, new Properties()));
  }
}
