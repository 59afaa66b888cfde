package dev.freshet.watcher.support;

import java.util.HashMap;
import java.util.Map;

/** Defaults for every Kafka client of the watcher. */
public final class KafkaDefaults {
  private KafkaDefaults() {}

  /** A new, mutable map. Event Hubs cuts a connection that was idle for 240 s, without a word. */
  public static Map<String, Object> withinEventHubsLimits() {
    return new HashMap<>(
        Map.of(
            "connections.max.idle.ms", "180000",
            "metadata.max.age.ms", "180000",
            "enable.metrics.push", "false"));
  }
}
