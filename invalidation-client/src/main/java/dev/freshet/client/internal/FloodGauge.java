package dev.freshet.client.internal;

import java.time.Duration;

/**
 * Detects a flood: so many changes that they would replace the whole journal within seconds, while
 * the reader is behind. The journal then records less detail, so that barriers do not wait. One
 * large job is not a flood, and keeps its detail.
 */
final class FloodGauge {
  /** About 1,500 paths. A reader that finds as many waiting is holding up every barrier. */
  static final int BACKLOG_BYTES = 128 << 10;

  /** About as many paths as the journal holds. */
  static final int TURNOVER_BYTES = 16 << 20;

  private static final double MEMORY_NANOS = Duration.ofSeconds(10).toNanos();

  private final Ticker ticker;
  private double recentBytes;
  private long polledAt;

  FloodGauge(Ticker ticker) {
    this.ticker = ticker;
    this.polledAt = ticker.nanos();
  }

  /** Counts what a poll brought, and says whether that is part of a flood. */
  boolean isFlood(long polledBytes) {
    long now = ticker.nanos();
    // Earlier polls fade from the sum, so it holds roughly the last ten seconds.
    recentBytes = recentBytes * Math.exp((polledAt - now) / MEMORY_NANOS) + polledBytes;
    polledAt = now;
    return polledBytes >= BACKLOG_BYTES && recentBytes >= TURNOVER_BYTES;
  }
}
