package dev.freshet.spark.support;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** Logs at most every ten minutes what would otherwise repeat with every query. */
public final class Warnings {
  private final Cache<String, Boolean> recent;

  public Warnings(Ticker ticker) {
    recent =
        Caches.builder()
            .ticker(ticker)
            .maximumSize(1_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();
  }

  public void once(String message) {
    if (isNew(message)) {
      Log.warn(message);
    }
  }

  /** Logs a failure that the query goes on after. A cancellation is thrown again instead. */
  public void survive(String message, Throwable cause) {
    if (cause instanceof CancellationException cancelled) {
      throw cancelled;
    }
    if (isNew(message)) {
      Log.warn(message, cause);
    }
  }

  private boolean isNew(String message) {
    return recent.asMap().putIfAbsent(message, true) == null;
  }
}
