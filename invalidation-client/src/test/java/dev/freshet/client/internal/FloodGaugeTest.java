package dev.freshet.client.internal;

import static dev.freshet.client.internal.FloodGauge.BACKLOG_BYTES;
import static dev.freshet.client.internal.FloodGauge.TURNOVER_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class FloodGaugeTest {
  private final FakeTicker ticker = new FakeTicker();
  private final FloodGauge gauge = new FloodGauge(ticker);

  @Test
  void largeJobEachMinute_isNoFlood() {
    for (int minute = 0; minute < 100; minute++) {
      assertThat(gauge.isFlood(TURNOVER_BYTES / 2)).isFalse();
      ticker.advance(Duration.ofMinutes(1));
    }
  }

  @Test
  void flood_lastsWhileRecordsWaitAndKeepComing() {
    gauge.isFlood(TURNOVER_BYTES);

    assertThat(gauge.isFlood(BACKLOG_BYTES)).isTrue();
    assertThat(gauge.isFlood(BACKLOG_BYTES - 1)).isFalse();
    assertThat(gauge.isFlood(BACKLOG_BYTES)).isTrue();
    ticker.advance(Duration.ofSeconds(10));
    assertThat(gauge.isFlood(BACKLOG_BYTES)).isFalse();
  }
}
