package dev.freshet.spark.support;

import com.github.benmanes.caffeine.cache.Caffeine;

/** Where every cache of the adapter starts. */
public final class Caches {
  private Caches() {}

  /** Upkeep runs in the caller, as waking a pool's thread costs a query more than the upkeep. */
  public static Caffeine<Object, Object> builder() {
    return Caffeine.newBuilder().executor(Runnable::run);
  }
}
