package dev.freshet.stack.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EventGridTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();
  private final List<String> deliveries = new CopyOnWriteArrayList<>();
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private volatile String echoedField = "validationCode";
  private HttpServer endpoint;
  private Webhook webhook;

  @BeforeEach
  void startEndpoint() throws IOException {
    endpoint = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    endpoint.createContext("/", this::answer);
    endpoint.start();
    URI url = URI.create("http://127.0.0.1:" + endpoint.getAddress().getPort());
    webhook = new Webhook(url, Webhook.DEADLINE);
  }

  @AfterEach
  void stopEndpoint() {
    endpoint.stop(0);
  }

  @Test
  void subscribe_codeNotEchoed_fails() {
    echoedField = "somethingElse";

    assertThatThrownBy(() -> EventGrid.subscribe(webhook, warnings::add))
        .hasMessageContaining("failed the handshake");
  }

  @Test
  void publish_endpointBusy_retriesUntilAccepted() throws Exception {
    statuses.addAll(List.of(503, 500, 200));
    try (EventGrid grid = EventGrid.subscribe(webhook, warnings::add)) {
      grid.publish(BlobEvent.deleted("lake", "a"));

      await().until(() -> deliveries.size() == 3);
    }
    assertThat(deliveries).containsExactly("a, attempt 0", "a, attempt 1", "a, attempt 2");
    assertThat(warnings).singleElement().asString().contains("503");
  }

  @Test
  void publish_unauthorized_dropsTheEventAndGoesOn() throws Exception {
    statuses.addAll(List.of(401, 200));
    try (EventGrid grid = EventGrid.subscribe(webhook, warnings::add)) {
      grid.publish(BlobEvent.deleted("lake", "a"));
      await().until(() -> !warnings.isEmpty());
      grid.publish(BlobEvent.deleted("lake", "b"));

      await().until(() -> deliveries.size() == 2);
    }
    assertThat(deliveries).containsExactly("a, attempt 0", "b, attempt 0");
    assertThat(warnings).containsExactly("Dropped 1 events: the webhook answered 401");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode event = JSON.readTree(exchange.getRequestBody()).get(0);
      if (exchange.getRequestHeaders().getFirst("aeg-event-type").equals("Notification")) {
        String name = event.get("subject").asText().replaceAll(".*/blobs/", "");
        String attempt = exchange.getRequestHeaders().getFirst("aeg-delivery-count");
        deliveries.add(name + ", attempt " + attempt);
        exchange.sendResponseHeaders(statuses.remove(), -1);
      } else {
        exchange.sendResponseHeaders(200, 0);
        String code = event.path("data").path(echoedField).asText();
        JSON.writeValue(exchange.getResponseBody(), Map.of("validationResponse", code));
      }
    }
  }
}
