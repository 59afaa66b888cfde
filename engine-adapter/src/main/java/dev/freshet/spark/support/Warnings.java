package dev.freshet.spark.support;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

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
    once(message, null);
  }

  public void once(String message, @Nullable Throwable cause) {
    if (recent.asMap().putIfAbsent(message, true) == null) {
      Log.warn(message, cause);
    }
  }
}
