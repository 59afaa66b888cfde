package dev.freshet.watcher.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.watcher.config.WatcherConfig;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.junit.jupiter.api.Test;

class KafkaTopicTest {

  @Test
  void producerProperties_areDurableAndWithinEventHubsLimits() {
    assertThat(properties(Map.of()))
        .containsEntry("acks", "all")
        .containsEntry("enable.idempotence", "false")
        .containsEntry("max.request.size", "1000000")
        .containsEntry("connections.max.idle.ms", "180000")
        .containsEntry("delivery.timeout.ms", "10000");
  }

  @Test
  void producerProperties_makeRoomForALongerRequestTimeout() {
    assertThat(properties(Map.of("freshet.kafka.request.timeout.ms", "60000")))
        .containsEntry(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, "60000");
  }

  private static Map<String, Object> properties(Map<String, String> overrides) {
    Map<String, String> environment =
        Map.of(
            "FRESHET_KAFKA_BOOTSTRAP_SERVERS",
            "127.0.0.1:9092",
            "FRESHET_API_TOKENS",
            "x".repeat(16));
    return KafkaTopic.producerProperties(WatcherConfig.load(environment, overrides));
  }
}
