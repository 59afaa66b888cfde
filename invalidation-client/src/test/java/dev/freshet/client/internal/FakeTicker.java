package dev.freshet.client.internal;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when a test says so. It starts below zero, as the real one may. */
final class FakeTicker implements Ticker {
  private final AtomicLong nanos = new AtomicLong(-5_000_000_000L);

  @Override
  public long nanos() {
    return nanos.get();
  }

  void advance(Duration time) {
    nanos.addAndGet(time.toNanos());
  }
}
