package dev.freshet.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClientConfigTest {
  private final ClientConfig.Builder builder = ClientConfig.builder("kafka:9092");

  @Test
  void defaults() {
    ClientConfig config = builder.build();
    assertThat(config.topics()).containsExactly("freshet.invalidations");
    assertThat(config.barrierTimeout()).hasSeconds(5);
    assertThat(config.silenceTimeout()).hasSeconds(10);
    assertThat(config.missedEventGrace()).hasMinutes(1);
    assertThat(config.replayRecords()).isEqualTo(5_000);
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
}
