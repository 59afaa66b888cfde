package dev.freshet.watcher.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.stack.Checkout;
import dev.freshet.stack.ChildProcess;
import dev.freshet.stack.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The packaged watcher, run as users run it. */
public final class WatcherProcess implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final ChildProcess process;
  private final int port;

  /** Starts it with a configuration file, and does not wait. */
  public WatcherProcess(String yaml, Map<String, String> variables, String... jvmOptions)
      throws IOException {
    Path directory = Files.createTempDirectory(Servers.directory(), "watcher");
    port = Ports.free();
    Map<String, String> environment = new HashMap<>(variables);
    environment.put(
        "FRESHET_CONFIG", Files.writeString(directory.resolve("freshet.yaml"), yaml).toString());
    environment.put("FRESHET_HEARTBEAT_INTERVAL", "200ms");
    environment.put("QUARKUS_HTTP_HOST", "127.0.0.1");
    environment.put("QUARKUS_HTTP_PORT", String.valueOf(port));
    List<String> arguments = new ArrayList<>(List.of(jvmOptions));
    arguments.add("-jar");
    arguments.add(
        Checkout.resolve("watcher-service/target/quarkus-app/quarkus-run.jar").toString());
    process = ChildProcess.start("watcher", directory, ChildProcess.java(arguments), environment);
  }

  public WatcherProcess awaitListening() throws IOException {
    process.awaitOutput("Listening on");
    return this;
  }

  public WatcherProcess awaitReady() throws IOException {
    awaitListening();
    Patience.patiently().until(() -> get("/q/health/ready").statusCode() == 200);
    return this;
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public ChildProcess process() {
    return process;
  }

  public HttpResponse<String> get(String path) {
    return send("GET", path, "").join();
  }

  /** The headers alternate between names and values. */
  public HttpResponse<String> post(String path, Object body, String... headers) {
    return send("POST", path, body, headers).join();
  }

  public CompletableFuture<HttpResponse<String>> send(
      String method, String path, Object body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofString(body.toString()));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  /** The value of the one series that has this name and each label, such as {@code source=lake}. */
  public double metric(String name, String... labels) {
    List<String> series =
        get("/q/metrics")
            .body()
            .lines()
            .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
            .filter(
                line ->
                    Stream.of(labels).allMatch(l -> line.contains(l.replace("=", "=\"") + "\"")))
            .toList();
    assertThat(series).as(name).hasSize(1);
    return Double.parseDouble(series.get(0).substring(series.get(0).lastIndexOf(' ')));
  }

  @Override
  public void close() {
    process.close();
  }
}
