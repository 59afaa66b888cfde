package dev.freshet.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientConfigTest {
  private final ClientConfig.Builder builder = ClientConfig.builder("kafka:9092");

  @Test
  void defaults() {
    ClientConfig config = builder.build();
    assertThat(config.topics).containsExactly("freshet.invalidations");
    assertThat(config.barrierTimeout).hasSeconds(5);
    assertThat(config.silenceTimeout).hasSeconds(10);
    assertThat(config.missedEventGrace).hasMinutes(1);
    assertThat(config.replayRecords).isEqualTo(5_000);
  }

  @Test
  void badValues_areNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClientConfig.builder(" "))
        .withMessageContaining("bootstrap servers");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.topics(List.of("a b")))
        .withMessageContaining("'a b'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.barrierTimeout(Duration.ZERO))
        .withMessageContaining("barrierTimeout");
  }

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
