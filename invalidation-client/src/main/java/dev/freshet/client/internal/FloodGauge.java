package dev.freshet.client.internal;

import java.time.Duration;

/** Tells a flood, which turns the journal over within seconds, from one large job's events. */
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
    recentBytes = recentBytes * Math.exp((polledAt - now) / MEMORY_NANOS) + polledBytes;
    polledAt = now;
    return polledBytes >= BACKLOG_BYTES && recentBytes >= TURNOVER_BYTES;
  }
}
