package dev.freshet.spark.statement;

import dev.freshet.client.Coverage;
import dev.freshet.spark.listing.Meter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** What freshness cost a statement, a location or the application. Each adds to the one above. */
public final class Cost implements Meter {
  /** What is counted. */
  public enum Count {
    STORAGE_CALLS,
    CHANGED_FILES,
    NANOS,
    CACHES_REFRESHED,
    DEGRADED_READS,
    STALE_READS
  }

  private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);
  private final @Nullable Cost above;
  private final InstantSource clock;
  private volatile @Nullable Instant lastRefresh;
  private volatile Coverage.State state = Coverage.State.LIVE;

  Cost(@Nullable Cost above, InstantSource clock) {
    this.above = above;
    this.clock = clock;
  }

  @SuppressWarnings("EnumOrdinal")
  public void add(Count count, long amount) {
    for (Cost level = this; level != null; level = level.above) {
      level.counts.addAndGet(count.ordinal(), amount);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Count count) {
    return counts.get(count.ordinal());
  }

  @Override
  public void storageCalls(int calls) {
    add(Count.STORAGE_CALLS, calls);
  }

  @Override
  public void refreshed(int files) {
    add(Count.CHANGED_FILES, files);

    Instant now = clock.instant();
    for (Cost level = this; level != null; level = level.above) {
      level.lastRefresh = now;
    }
  }

  public @Nullable Instant lastRefresh() {
    return lastRefresh;
  }

  /** A statement counts as degraded once, however many partitions it reads. */
  synchronized void checkedStorage(Coverage.State because) {
    if (because == Coverage.State.DEGRADED && state != because) {
      add(Count.DEGRADED_READS, 1);
    }
    if (state != Coverage.State.DEGRADED) {
      state = because;
    }
  }

  /** One statement's cost, as its plan shows it. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    parts.add(state.name().toLowerCase(Locale.ROOT));
    if (lastRefresh == null) {
      parts.add("nothing to refresh");
    } else {
      parts.add(counted(get(Count.CHANGED_FILES), "changed file"));
      parts.add(counted(get(Count.STORAGE_CALLS), "storage call"));
      parts.add(Math.round(get(Count.NANOS) / 1e6) + " ms");
    }
    if (get(Count.CACHES_REFRESHED) > 0) {
      parts.add("cache refilled");
    }
    return String.join(", ", parts);
  }

  public static String counted(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
