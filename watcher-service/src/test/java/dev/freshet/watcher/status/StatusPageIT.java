package dev.freshet.watcher.status;

import static dev.freshet.watcher.testing.Patience.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Message;
import dev.freshet.client.protocol.Message.DeltaCommit;
import dev.freshet.client.protocol.Wire;
import dev.freshet.stack.Watcher;
import dev.freshet.watcher.testing.Servers;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two packaged watchers on one broker. Changes go to one, and the page is read on the other. */
@TestMethodOrder(OrderAnnotation.class)
class StatusPageIT {
  private static final String LAKE = "abfss://lake@acme.dfs.core.windows.net/";
  private static final String TOPIC = "status-page";
  private static final String STATUS_TOKEN = "a-token-for-the-status-page";
  private static final String API_TOKEN = "a-token-for-pipelines";
  private static final String WEBHOOK_SECRET = "a-secret-for-event-grid";
  private static final List<String> HOSTILE_NAMES =
      List.of(
          "<img src=x onerror=document.title=1>.csv",
          "\"><script>document.title=1</script>",
          "'; a&amp;b=%41+c #d?e ${1} {{2}}",
          "売上/年=2026/🎉.csv",
          "w".repeat(1000));

  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final ObjectMapper JSON = new ObjectMapper();

  @AutoClose static Watcher writer;
  @AutoClose static Watcher viewer;
  @AutoClose static Browser browser;

  @BeforeAll
  static void start() throws Exception {
    writer = startWatcher("lake", LAKE);
    viewer = startWatcher("archive", "abfss://archive@acme.dfs.core.windows.net/");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"/status", "/status/", "/status/status.js", "/v1/status", "/v1/status/path"})
  void withoutAStatusOrApiToken_challenges(String path) throws Exception {
    for (String authorization :
        List.of("", "Basic", "Basic ???", basic("wrong"), basic(WEBHOOK_SECRET), "Bearer wrong")) {
      HttpResponse<String> response = get(path, authorization);

      assertThat(response.statusCode()).as(authorization).isEqualTo(401);
      assertThat(response.headers().firstValue("WWW-Authenticate"))
          .get()
          .asString()
          .startsWith("Basic");
    }
  }

  @Test
  void withNoTokenConfigured_isLockedAndNamesTheSetting() throws Exception {
    Map<String, String> settings = settings("locked", LAKE);
    settings.put("topic.name", "status-page-locked");

    try (Watcher locked = Watcher.start(Servers.directory().resolve("status-locked"), settings)) {
      HttpRequest.Builder request = HttpRequest.newBuilder(locked.url().resolve("/status"));
      HttpResponse<String> response =
          HTTP.send(request.header("Authorization", basic("")).build(), BodyHandlers.ofString());

      assertThat(response.statusCode()).isEqualTo(403);
      assertThat(response.body()).contains("freshet.status.tokens");
    }
  }

  @Test
  void json_showsTheOtherWatchersSourceAndChangesAndNoSecret() throws Exception {
    invalidate("sales/a.csv");

    patiently()
        .untilAsserted(
            () ->
                assertThat(json("/v1/status").findValuesAsText("state"))
                    .containsExactly("live", "live"));
    JsonNode status = json("/v1/status");
    assertThat(status.path("sources").findValuesAsText("name")).containsExactly("archive", "lake");
    assertThat(status.at("/changes/0/locations/0").asText()).isEqualTo(LAKE + "sales/a.csv");
    assertThat(get("/v1/status", basic(API_TOKEN + "\n")).body())
        .contains("sales/a.csv")
        .doesNotContain(STATUS_TOKEN, API_TOKEN, WEBHOOK_SECRET);
  }

  @Test
  void path_saysWhenItLastChangedInAnySpelling() throws Exception {
    Instant before = Instant.now().minusSeconds(1);
    invalidate("orders/2026/b.csv");

    JsonNode changed = json(lookUp("https://acme.blob.core.windows.net/lake/orders"));
    assertThat(changed.path("location").asText()).isEqualTo(LAKE + "orders");
    assertThat(Instant.parse(changed.path("lastChange").asText())).isAfter(before);
    assertThat(json(lookUp(LAKE + "orders_eu")).path("lastChange").isNull()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "?location=", "?location=/mnt/lake"})
  void path_thatIsNoLocation_isRefusedWithTheExpectedForm(String query) throws Exception {
    HttpResponse<String> response = get("/v1/status/path" + query, "Bearer " + STATUS_TOKEN);

    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.body()).contains("abfss://");
  }

  @Test
  void page_showsSourcesPlotsAndCommitsAndLoadsNothingFromOutside() throws Exception {
    publishCommit("<b>MERGE</b>");
    Browser page = openPage();

    page.awaitText("summary", text -> assertThat(text).isEqualTo("All sources live"));
    page.awaitText("sources", text -> assertThat(text).contains("webhook", LAKE, "unverified"));
    page.awaitText(
        "commits",
        text -> assertThat(text).contains(LAKE + "events", "42", "<b>MERGE</b>", "schema changed"));
    assertThat((Long) page.evaluate("document.querySelectorAll('#rate rect').length")).isPositive();
    assertThat(page.evaluate("document.querySelector('#lag').textContent"))
        .asString()
        .contains("3 s");
    assertThat(
            page.evaluate(
                "performance.getEntriesByType('resource').map(r => new URL(r.name).origin)"))
        .asInstanceOf(list(String.class))
        .containsOnly(viewer.url().toString());
    assertThat(page.console()).isEmpty();
  }

  @Test
  void page_hostileNamesStayText() throws Exception {
    Browser page = openPage();
    for (String name : HOSTILE_NAMES) {
      // Not through the API, which would take some of these for globs.
      Instant now = Instant.now();
      publish(new Message.Paths("lake", now, now, Location.parse(LAKE), List.of(name), List.of()));
      page.search(LAKE + name);
      page.awaitText("answer", text -> assertThat(text).contains(LAKE + name, "Last changed"));
    }
    invalidate("invoice\u202Evsc.exe");

    page.awaitText(
        "changes",
        text -> assertThat(text).contains(HOSTILE_NAMES).contains("invoice⟨U+202E⟩vsc.exe"));
    assertThat(page.evaluate("document.title")).isEqualTo("Freshet status");
    assertThat(page.evaluate("document.querySelectorAll('main img, main script').length"))
        .isEqualTo(0L);
    assertThat(
            page.evaluate(
                "[...document.querySelectorAll('html, section, .scroll')].some(e => e.scrollWidth > e.clientWidth)"))
        .as("sideways scrolling")
        .isEqualTo(false);
    assertThat(page.console()).isEmpty();
  }

  @Test
  void page_searchTellsUnwatchedFromMistyped() {
    Browser page = openPage();

    page.awaitText(
        "answer",
        text -> {
          // Until a whole silence timeout of heartbeats is known, the answer is "degraded".
          page.search("abfss://elsewhere@acme.dfs.core.windows.net/a");
          assertThat(text).contains("Not watched", "No change is known");
        });
    page.search("<i>sales</i>");
    page.awaitText("answer", text -> assertThat(text).contains("<i>sales</i>", "abfss://"));
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void page_saysWhenASourceThenKafkaThenTheWatcherIsGone() throws Exception {
    Browser page = openPage();

    writer.process().stop();
    page.awaitText("summary", text -> assertThat(text).isEqualTo("1 of 2 sources degraded"));
    Servers.kafka().process().signal("STOP");
    try {
      page.awaitText("summary", text -> assertThat(text).isEqualTo("Cannot read Kafka"));
    } finally {
      Servers.kafka().process().signal("CONT");
    }
    viewer.close();
    page.awaitText("problem", text -> assertThat(text).contains("out of date"));
  }

  private static Watcher startWatcher(String source, String prefix) throws Exception {
    Map<String, String> settings = settings(source, prefix);
    settings.put("api.tokens", API_TOKEN);
    settings.put("status.tokens", STATUS_TOKEN);
    return Watcher.start(Servers.directory().resolve("status-" + source), settings);
  }

  private static Map<String, String> settings(String source, String prefix) throws Exception {
    Map<String, String> settings = new HashMap<>();
    settings.put("kafka.bootstrap.servers", Servers.kafka().bootstrapServers());
    settings.put("topic.name", TOPIC);
    settings.put("heartbeat-interval", "200ms");
    settings.put("sources." + source + ".type", "webhook");
    settings.put("sources." + source + ".prefixes", prefix);
    settings.put("sources." + source + ".secrets", WEBHOOK_SECRET);
    return settings;
  }

  /** Starts Chromium at first need, so that the other tests run without it. */
  private static Browser openPage() {
    if (browser == null) {
      browser = new Browser();
    }
    browser.console();
    browser.signIn(viewer.url(), STATUS_TOKEN);
    return browser;
  }

  private static void invalidate(String path) throws Exception {
    String body = JSON.writeValueAsString(Map.of("paths", List.of(LAKE + path)));
    HttpRequest request =
        HttpRequest.newBuilder(writer.url().resolve("/v1/invalidations"))
            .header("Authorization", "Bearer " + API_TOKEN)
            .POST(BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response = HTTP.send(request, BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }

  private static void publishCommit(String operation) throws Exception {
    Instant now = Instant.now();
    Location table = Location.parse(LAKE + "events");
    DeltaCommit.Description description = new DeltaCommit.Description(operation, true, 3, 1);
    publish(new DeltaCommit("lake", now.minusSeconds(3), now, table, 42, null));
    publish(new DeltaCommit("lake", now.minusSeconds(3), now, table, 42, description));
  }

  private static void publish(Message message) throws Exception {
    Map<String, Object> properties =
        Map.of("bootstrap.servers", Servers.kafka().bootstrapServers());
    try (var producer =
        new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.send(new ProducerRecord<>(TOPIC, Wire.encode(message))).get();
    }
  }

  private static String lookUp(String location) {
    return "/v1/status/path?location=" + URLEncoder.encode(location, UTF_8);
  }

  private static JsonNode json(String path) throws Exception {
    return JSON.readTree(get(path, "Bearer " + STATUS_TOKEN).body());
  }

  private static HttpResponse<String> get(String path, String authorization) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(viewer.url() + path));
    if (!authorization.isEmpty()) {
      request.header("Authorization", authorization);
    }
    return HTTP.send(request.build(), BodyHandlers.ofString());
  }

  private static String basic(String password) {
    return "Basic " + Base64.getEncoder().encodeToString(("anyone:" + password).getBytes(UTF_8));
  }
}
