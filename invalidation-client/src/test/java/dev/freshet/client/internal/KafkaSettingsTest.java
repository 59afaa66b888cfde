package dev.freshet.client.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.ClientConfig;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KafkaSettingsTest {
  private final ClientConfig.Builder builder = ClientConfig.builder("kafka:9092");

  @Test
  void kafkaDefaults_areInsideEventHubsLimits() {
    ClientConfig config = builder.build();
    assertThat(List.of(KafkaSettings.reader(config), KafkaSettings.probe(config)))
        .allSatisfy(
            settings -> {
              assertThat(number(settings, "connections.max.idle.ms")).isLessThan(240_000);
              assertThat(number(settings, "metadata.max.age.ms")).isLessThan(240_000);
              assertThat(number(settings, "request.timeout.ms")).isGreaterThan(20_000);
            });
  }

  @Test
  void kafkaProperties_cannotUndoTheGuarantees() {
    builder.kafka(Map.of("group.id", "g", "auto.offset.reset", "latest", "client.rack", "a"));
    assertThat(KafkaSettings.reader(builder.build()))
        .doesNotContainKey("group.id")
        .containsEntry("auto.offset.reset", "none")
        .containsEntry("client.rack", "a");
  }

  private static long number(Map<String, Object> settings, String key) {
    return Long.parseLong((String) settings.get(key));
  }
}
