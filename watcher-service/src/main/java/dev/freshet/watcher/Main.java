package dev.freshet.watcher;

import dev.freshet.watcher.config.ConfigException;
import dev.freshet.watcher.config.WatcherConfig;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks the configuration before anything starts, so that a mistake is all that gets printed. */
@QuarkusMain
public final class Main {
  private static final int BAD_CONFIGURATION = 2;

  private Main() {}

  public static void main(String... arguments) {
    try {
      loadConfig();
    } catch (ConfigException e) {
      System.err.println("The watcher's configuration is wrong (see docs/configuration.md):");
      System.err.println(e.getMessage());
      System.exit(BAD_CONFIGURATION);
    }
    Quarkus.run(arguments);
  }

  static WatcherConfig loadConfig() {
    Map<String, String> properties =
        System.getProperties().stringPropertyNames().stream()
            .collect(Collectors.toMap(name -> name, System::getProperty));
    return WatcherConfig.load(System.getenv(), properties);
  }
}
