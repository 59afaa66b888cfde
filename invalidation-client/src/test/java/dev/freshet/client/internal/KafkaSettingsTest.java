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

  @Test
  void clientId_namesFreshet() {
    assertThat(clientId(KafkaSettings.reader(builder.build()))).matches("freshet-reader-\\d+");
    assertThat(clientId(KafkaSettings.probe(builder.build()))).matches("freshet-probe-\\d+");
  }

  @Test
  void clientId_chosenByTheUser_stillNamesFreshet() {
    builder.kafka(Map.of("client.id", "etl"));
    assertThat(clientId(KafkaSettings.reader(builder.build()))).startsWith("etl-freshet-reader-");
    builder.kafka(Map.of("client.id", "freshet-etl"));
    assertThat(clientId(KafkaSettings.reader(builder.build()))).startsWith("freshet-etl-reader-");
  }

  private static String clientId(Map<String, Object> settings) {
    return (String) settings.get("client.id");
  }

  private static long number(Map<String, Object> settings, String key) {
    return Long.parseLong((String) settings.get(key));
  }
}
