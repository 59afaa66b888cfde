package dev.freshet.watcher.source.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.protocol.Message;
import dev.freshet.watcher.config.SourceConfig;
import dev.freshet.watcher.testing.Events;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanaryTest {
  private static final SourceConfig.Canary CANARY =
      new SourceConfig.Canary(
          Events.lake("_freshet/canary"), Duration.ofMinutes(1), Duration.ofMinutes(3));
  private static final Instant NOW = Instant.now();

  @ParameterizedTest
  @CsvSource({
    "lake, _freshet/canary, 5, true",
    "lake, _freshet/canary, 181, false",
    "lake, _freshet/other, 5, false",
    "poller, _freshet/canary, 5, false"
  })
  void isProof_onlyAPromptEventOfTheSameSource(String source, String path, int lag, boolean proof) {
    Message paths =
        new Message.Paths(
            source, NOW.minusSeconds(lag), NOW, Events.LAKE, List.of("a", path), List.of());

    assertThat(Canary.isProof(paths, "lake", CANARY)).isEqualTo(proof);
  }

  @Test
  void isProof_neverAGap() {
    assertThat(
            Canary.isProof(
                new Message.Tree("lake", NOW, NOW, Events.LAKE, List.of()), "lake", CANARY))
        .isFalse();
  }
}
