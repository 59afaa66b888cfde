package dev.freshet.stack.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.stack.Checkout;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Turns what {@code report-changes.js} sees inside Azurite into events. */
public final class AzuriteChanges implements AutoCloseable {
  private static final String SCRIPT = "local-stack/demo/src/main/node/report-changes.js";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, Consumer<BlobEvent>> subscribers = new ConcurrentHashMap<>();
  private final ServerSocket server;

  private AzuriteChanges(ServerSocket server) {
    this.server = server;
  }

  /** Waits in the background for an Azurite that is started with {@link #environment}. */
  public static AzuriteChanges listen() throws IOException {
    AzuriteChanges changes =
        new AzuriteChanges(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    Thread reader = new Thread(changes::read, "azurite-changes");
    reader.setDaemon(true);
    reader.start();
    return changes;
  }

  public Map<String, String> environment() {
    return Map.of(
        "NODE_OPTIONS",
        "--require \"" + Checkout.resolve(SCRIPT) + "\"",
        "CHANGES_PORT",
        Integer.toString(server.getLocalPort()));
  }

  /** Sends a container's events, from now on, to {@code subscriber}. */
  public void subscribe(String container, Consumer<BlobEvent> subscriber) {
    subscribers.put(container, subscriber);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void read() {
    try (Socket azurite = server.accept();
        BufferedReader lines =
            new BufferedReader(new InputStreamReader(azurite.getInputStream(), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        Change change = JSON.readValue(line, Change.class);
        subscribers.getOrDefault(change.container(), event -> {}).accept(change.toEvent());
      }
    } catch (IOException e) {
      if (!server.isClosed()) {
        throw new UncheckedIOException("Azurite's changes are no longer noticed", e);
      }
    }
  }

  record Change(String api, String container, String path, long contentLength, String etag) {
    BlobEvent toEvent() {
      return api.equals("DeleteBlob")
          ? BlobEvent.deleted(container, path)
          : BlobEvent.created(api, container, path, contentLength).withEtag(etag);
    }
  }
}
