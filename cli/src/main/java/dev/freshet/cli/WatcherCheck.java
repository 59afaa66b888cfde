package dev.freshet.cli;

import dev.freshet.client.SourceStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether the watcher runs, can write to Kafka, and is heard there. */
final class WatcherCheck {
  private static final String START =
      "Start the watcher. If it exits, its log names the setting to correct.";

  private WatcherCheck() {}

  /** Blames the watcher for nothing that Kafka's own failure explains. */
  static Finding examine(Optional<Endpoint> watcher, Finding kafka, List<SourceStatus> sources) {
    Optional<Finding> fault = watcher.flatMap(endpoint -> askProbes(endpoint, kafka));
    if (fault.isPresent()) {
      return fault.get();
    }
    if (kafka.isBroken()) {
      return Finding.skipped("its heartbeats cannot be read without Kafka");
    }
    long replicas =
        sources.stream().flatMap(source -> source.replicas().stream()).distinct().count();
    if (replicas > 0) {
      return Finding.ok("heartbeats from " + replicas + (replicas == 1 ? " replica" : " replicas"));
    }
    return Finding.broken(
        "no heartbeats arrive on the topic",
        watcher.isEmpty()
            ? START
            : "It runs, so it writes elsewhere. Compare its freshet.kafka.bootstrap.servers and"
                + " freshet.topic.name with --bootstrap-servers and --topic.");
  }

  private static Optional<Finding> askProbes(Endpoint watcher, Finding kafka) {
    try {
      Endpoint.Answer live = watcher.at("/q/health/live").call("GET", Map.of(), "");
      if (!live.isOk() || !live.body().has("status")) {
        return Optional.of(
            Finding.broken(
                watcher + " answers its liveness probe with " + live,
                "Point --url at the watcher's own port, not at an ingress. If it is, restart it."));
      }
      if (!kafka.isBroken() && !watcher.at("/q/health/ready").call("GET", Map.of(), "").isOk()) {
        return Optional.of(
            Finding.broken(
                "it runs, but cannot write to Kafka",
                "See its log. Check freshet.kafka.*, and its right to write the topic."));
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(Finding.broken(watcher.unreachable(e), START + " Check --url too."));
    }
  }
}
