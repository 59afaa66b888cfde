package dev.freshet.watcher.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.protocol.Message;
import dev.freshet.watcher.config.Secrets;
import dev.freshet.watcher.config.SourceConfig;
import dev.freshet.watcher.testing.Configs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SourceHealthTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1);
  private final AtomicInteger news = new AtomicInteger();
  private final SourceHealth health =
      new SourceHealth(
          Configs.source(
              new SourceConfig.Webhook(new Secrets(List.of()), Optional.empty(), true, MINUTE)),
          nanos::get,
          news::incrementAndGet);

  @Test
  void newWebhook_isHealthyWithNoEventEver() {
    advance(Duration.ofDays(1));

    assertThat(heartbeat().healthy()).isTrue();
    assertThat(heartbeat().verified()).isFalse();
    assertThat(heartbeat().recovery().sinceRefusal()).isNull();
  }

  @Test
  void pullingSource_isHealthyOnlyWhileItKeepsUp() {
    health.starting();
    assertThat(heartbeat().healthy()).isFalse();

    health.caughtUp(MINUTE);
    advance(MINUTE);
    assertThat(heartbeat().healthy()).isTrue();

    advance(Duration.ofMillis(1));
    assertThat(heartbeat().detail()).startsWith("overdue");

    health.failed("no storage");
    assertThat(heartbeat().detail()).isEqualTo("no storage");

    health.caughtUp(MINUTE);
    assertThat(heartbeat().healthy()).isTrue();
  }

  @Test
  void refusalAndRecovery_areEachAnnouncedOnce() {
    health.refused();
    health.refused();
    advance(MINUTE);
    health.promptEvent();
    health.promptEvent();
    advance(MINUTE);

    assertThat(news).hasValue(2);
    assertThat(heartbeat().recovery().sinceRefusal()).hasMinutes(2);
    assertThat(heartbeat().recovery().sincePromptEvent()).hasMinutes(1);
  }

  @Test
  void canary_laterWritesDoNotRenewTheWait() {
    health.awaitCanary(MINUTE, "lost");
    health.canaryCameBack();
    health.awaitCanary(MINUTE, "lost");
    advance(MINUTE);
    assertThat(heartbeat().verified()).isTrue();

    health.awaitCanary(MINUTE, "lost");
    advance(Duration.ofSeconds(1));
    assertThat(heartbeat().verified()).isFalse();
    assertThat(heartbeat().detail()).isEqualTo("lost");

    health.canaryCameBack();
    assertThat(heartbeat().healthy()).isTrue();
    assertThat(heartbeat().verified()).isTrue();
  }

  private void advance(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  private Message.Heartbeat heartbeat() {
    return health.heartbeat("replica", false);
  }
}
