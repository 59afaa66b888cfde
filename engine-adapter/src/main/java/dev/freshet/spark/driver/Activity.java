package dev.freshet.spark.driver;

import dev.freshet.spark.listing.Meter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What Freshet did for a query, a location or the driver. Each level adds to the one above. */
public final class Activity implements Meter {
  final LongAdder storageCalls = new LongAdder();
  final LongAdder changedFiles = new LongAdder();
  final LongAdder nanos = new LongAdder();
  final LongAdder cachesRefreshed = new LongAdder();
  final LongAdder degradedReads = new LongAdder();
  final LongAdder staleReads = new LongAdder();
  private final @Nullable Activity above;
  private volatile @Nullable Instant lastRefresh;

  Activity(@Nullable Activity above) {
    this.above = above;
  }

  private void record(Consumer<Activity> change) {
    for (Activity level = this; level != null; level = level.above) {
      change.accept(level);
    }
  }

  @Override
  public void storageCalls(int calls) {
    record(level -> level.storageCalls.add(calls));
  }

  public long storageCalls() {
    return storageCalls.sum();
  }

  @Override
  public void refreshed(int files, long elapsed) {
    Instant now = Instant.now();
    record(
        level -> {
          level.changedFiles.add(files);
          level.nanos.add(elapsed);
          level.lastRefresh = now;
        });
  }

  public void cacheRefreshed() {
    record(level -> level.cachesRefreshed.increment());
  }

  public void staleRead() {
    record(level -> level.staleReads.increment());
  }

  public long staleReads() {
    return staleReads.sum();
  }

  public @Nullable Instant lastRefresh() {
    return lastRefresh;
  }

  /** Counts this query as degraded, once however many partitions it reads. */
  synchronized void degraded() {
    if (degradedReads.sum() == 0) {
      record(level -> level.degradedReads.increment());
    }
  }

  /** One query's activity, as its plan shows it. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    parts.add(degradedReads.sum() > 0 ? "degraded" : "live");
    if (lastRefresh == null) {
      parts.add("nothing to refresh");
    } else {
      parts.add(count(changedFiles.sum(), "changed file"));
      parts.add(count(storageCalls.sum(), "storage call"));
      parts.add(Math.round(nanos.sum() / 1e6) + " ms");
    }
    if (cachesRefreshed.sum() > 0) {
      parts.add("cache refilled");
    }
    return String.join(", ", parts);
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
