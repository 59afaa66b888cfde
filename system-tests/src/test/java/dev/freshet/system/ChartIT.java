package dev.freshet.system;

import static dev.freshet.system.WarmTable.SEED;
import static dev.freshet.system.WarmTable.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.helm.Chart;
import dev.freshet.helm.Pod;
import dev.freshet.helm.Release;
import dev.freshet.stack.ChildProcess;
import dev.freshet.stack.Ports;
import dev.freshet.stack.Tools;
import dev.freshet.stack.Watcher;
import dev.freshet.stack.events.EventGrid;
import dev.freshet.stack.events.Webhook;
import dev.freshet.stack.run.Container;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The packaged watcher, started with the variables and files that the Helm chart renders. */
@ExtendWith(Testbed.Shared.class)
class ChartIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern SELECTOR = Pattern.compile("\\w+\\{[^}]*}");
  private static final String OLD_SECRET = "the-old-secret-of-the-chart";
  private static final String VALUES =
      """
      image: {registry: acme.azurecr.io}
      serviceMonitor: {enabled: true}
      alerts: {enabled: true}
      dashboard: {enabled: true}
      config:
        kafka: {bootstrap.servers: "%1$s"}
        api: {tokens: {secretKeyRef: {name: freshet, key: tokens}}}
        accounts:
          devstoreaccount1: {connection-string: {secretKeyRef: {name: freshet, key: storage}}}
        sources:
          chart-hook:
            type: webhook
            prefixes: ["%2$s"]
            secrets: {secretKeyRef: {name: freshet, key: webhook}}
            canary: {location: "%2$s/_canary", interval: 1s}
          chart-scan: {type: poller, prefixes: ["%3$s"], interval: 500ms}
      """;

  private static Path dir;
  private static Testbed testbed;
  private static Container hooked;
  private static Container scanned;
  private static Release release;
  @AutoClose static Watcher replica;
  @AutoClose static Watcher poller;
  @AutoClose static EventGrid grid;

  @BeforeAll
  static void install(Testbed shared) throws Exception {
    Tools.require("helm");
    dir = Logs.emptyDirectory("chart");
    testbed = shared;
    hooked = Container.create(testbed.stack.azurite(), "chart-hook");
    scanned = Container.create(testbed.stack.azurite(), "chart-scan");
    String kafka = testbed.stack.kafka().bootstrapServers();
    release = Chart.render(VALUES.formatted(kafka, hooked.url(), scanned.url()));
    replica = start("freshet");
    poller = start("freshet-poller");
    URI webhook = replica.url().resolve("/v1/events/chart-hook?secret=" + OLD_SECRET);
    grid = EventGrid.subscribe(new Webhook(webhook, Webhook.DEADLINE), System.err::println);
    testbed.stack.changes().subscribe(hooked.name(), grid::publish);
  }

  @Test
  void changesReachSparkThroughBothDeployments() {
    for (Container container : List.of(hooked, scanned)) {
      WarmTable table = new WarmTable(testbed, container);

      table.put("added.csv", "added");

      table.awaitFresh(SEED, "added");
      table.assertStockStale();
    }
  }

  @Test
  void probesPass() throws IOException {
    for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
      String path = release.container("freshet").path(probe).at("/httpGet/path").asText();
      HttpURLConnection call =
          (HttpURLConnection) replica.url().resolve(path).toURL().openConnection();

      assertThat(call.getResponseCode()).as(probe).isEqualTo(200);
    }
  }

  @Test
  void helmTestPassesOnLiveWatchersAndFailsOnADeadOne() throws IOException {
    Tools.require("curl");
    String dead = "http://127.0.0.1:" + Ports.free();

    patiently()
        .ignoreExceptions()
        .untilAsserted(() -> helmTest(poller.url().toString()).awaitSuccess());
    ChildProcess failing = helmTest(dead);
    failing.awaitOutput("FAILED " + dead);

    assertThat(failing.output()).contains("ok " + replica.url(), "not ready");
    assertThatIOException().isThrownBy(failing::awaitSuccess).withMessageContaining("status 1");
  }

  @Test
  void everyDashboardQueryAndAlertSelectorFindsSeries() throws IOException {
    JsonNode dashboard =
        JSON.readTree(release.get("ConfigMap/freshet-dashboard").at("/data/freshet.json").asText());
    List<String> queries = new ArrayList<>();
    for (String query : dashboard.findValuesAsText("expr")) {
      queries.add(
          query
              .replace("$namespace", "lake")
              .replace("$job", "freshet")
              .replace("$__rate_interval", "1m"));
    }
    for (String rule : release.get("PrometheusRule/freshet").findValuesAsText("expr")) {
      SELECTOR.matcher(rule).results().map(MatchResult::group).forEach(queries::add);
    }
    assertThat(queries).hasSizeGreaterThan(25);

    String address = "127.0.0.1:" + Ports.free();
    try (ChildProcess prometheus = startPrometheus(address)) {
      prometheus.awaitOutput("Server is ready");
      for (String query : queries) {
        URI url =
            URI.create(
                "http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
        patiently()
            .untilAsserted(
                () ->
                    assertThat(JSON.readTree(url.toURL().openStream()).at("/data/result"))
                        .as(query)
                        .isNotEmpty());
      }
    }
  }

  private static Watcher start(String deployment) throws IOException {
    Map<String, String> secret =
        Map.of(
            "tokens", testbed.stack.token(),
            "storage", testbed.stack.azurite().connectionString(),
            // As kubectl's --from-file stores it, in the middle of a rotation.
            "webhook", "the-new-secret-of-the-chart," + OLD_SECRET + "\n");
    Path root = dir.resolve(deployment);
    return Watcher.start(
        root, Map.of(), Pod.materialize(release, deployment, Map.of("freshet", secret), root));
  }

  /** The test pod's command, with addresses on loopback in place of its two Services'. */
  private static ChildProcess helmTest(String secondUrl) throws IOException {
    List<String> command = new ArrayList<>();
    release
        .get("Pod/freshet-test")
        .at("/spec/containers/0/command")
        .forEach(word -> command.add(word.asText()));
    command.addAll(List.of(replica.url().toString(), secondUrl));
    return ChildProcess.start("helm-test", dir, command, Map.of("no_proxy", "*"));
  }

  /** Scrapes both pods, with the labels that the Prometheus Operator would add. */
  private static ChildProcess startPrometheus(String address) throws IOException {
    JsonNode endpoint = release.get("ServiceMonitor/freshet").at("/spec/endpoints/0");
    String configuration =
        """
        global: {scrape_interval: 1s}
        scrape_configs:
          - job_name: %s
            metrics_path: %s
            static_configs:
              - {targets: ["%s"], labels: {namespace: lake, pod: replica}}
              - {targets: ["%s"], labels: {namespace: lake, pod: poller}}
        """;
    Files.writeString(
        dir.resolve("prometheus.yml"),
        configuration.formatted(
            endpoint.at("/relabelings/0/replacement").asText(),
            endpoint.path("path").asText(),
            replica.url().getAuthority(),
            poller.url().getAuthority()));
    List<String> command =
        List.of(
            Tools.require("prometheus").toString(),
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=prometheus",
            "--web.listen-address=" + address);
    return ChildProcess.start("prometheus", dir, command, Map.of());
  }
}
