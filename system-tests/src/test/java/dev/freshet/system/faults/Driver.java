package dev.freshet.system.faults;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.stack.Checkout;
import dev.freshet.stack.ChildProcess;
import dev.freshet.stack.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Spark driver in a process of its own, with the links that it reaches the others by. */
record Driver(
    String name, ChildProcess process, URI url, Link kafka, Link storage, WallClock clock) {
  /** Either a statement to run or a table to read. */
  record Request(String session, @Nullable String statement, @Nullable Table table) {}

  /** The version that the query showed of each file, and the table's state just after it. */
  record Answer(Map<Integer, Integer> versions, String state, @Nullable String error) {}

  /** One of a driver's sessions, which comes into being when it is first used. */
  record Session(Driver driver, String name) {
    void run(String statement) throws IOException, InterruptedException {
      String error = driver.ask(new Request(name, statement, null)).error();
      if (error != null) {
        throw new IllegalStateException(statement + " failed: " + error);
      }
    }

    Answer read(Table table) throws IOException, InterruptedException {
      return driver.ask(new Request(name, null, table));
    }
  }

  private static final Duration HUNG = Duration.ofMinutes(2);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Returns before the driver is ready, so that several can start at once. */
  static Driver launch(Path dir, Map<String, String> settings, Link kafka, Link storage)
      throws IOException {
    int port = Ports.free();
    WallClock clock = new WallClock(dir);
    List<String> arguments =
        List.of(
            "@" + Checkout.resolve("local-stack/demo/target/spark-jvm.options"),
            "-Xms512m",
            "-Xmx1g",
            "-Dfreshet.log=spark.log",
            "-Dsun.net.httpserver.nodelay=true",
            "-cp",
            System.getProperty("java.class.path"),
            DriverMain.class.getName(),
            Integer.toString(port),
            JSON.writeValueAsString(settings));
    ChildProcess process =
        ChildProcess.start("driver", dir, ChildProcess.java(arguments), clock.environment());
    URI url = URI.create("http://127.0.0.1:" + port);
    return new Driver(dir.getFileName().toString(), process, url, kafka, storage, clock);
  }

  Session session(String session) {
    return new Session(this, name + "/" + session);
  }

  private Answer ask(Request request) throws IOException, InterruptedException {
    HttpRequest post =
        HttpRequest.newBuilder(url)
            .timeout(HUNG)
            .POST(BodyPublishers.ofByteArray(JSON.writeValueAsBytes(request)))
            .build();
    return JSON.readValue(HTTP.send(post, BodyHandlers.ofByteArray()).body(), Answer.class);
  }
}
