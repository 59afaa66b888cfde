package dev.freshet.watcher.status;

import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Rate and lag over the last quarter of an hour, in fixed steps. Not thread-safe. */
final class Timeline {
  static final int STEP_SECONDS = 10;
  static final int STEPS = 90;

  /**
   * One step.
   *
   * @param lagSeconds the longest time from a change in storage to its record; null with no change
   */
  record Point(Instant time, double pathsPerSecond, @Nullable Double lagSeconds) {}

  private record Tally(long paths, double lagSeconds) {
    Tally plus(Tally other) {
      return new Tally(paths + other.paths, Math.max(lagSeconds, other.lagSeconds));
    }
  }

  private final NavigableMap<Long, Tally> steps = new TreeMap<>();

  /** A record from a clock that runs ahead counts as published now, and a negative lag as none. */
  void add(Instant eventTime, Instant publishTime, int paths, Instant now) {
    double lagSeconds = Math.max(0, publishTime.toEpochMilli() - eventTime.toEpochMilli()) / 1000.0;
    steps.merge(Math.min(step(publishTime), step(now)), new Tally(paths, lagSeconds), Tally::plus);
    steps.headMap(step(now) - STEPS, true).clear();
  }

  /** The steps up to now, oldest first. Those before {@code since} are unknown, and left out. */
  List<Point> points(Instant since, Instant now) {
    long last = step(now);
    return LongStream.rangeClosed(Math.max(step(since), last - STEPS + 1), last)
        .mapToObj(this::point)
        .toList();
  }

  private Point point(long step) {
    Instant time = Instant.ofEpochSecond(step * STEP_SECONDS);
    Tally tally = steps.get(step);
    return tally == null
        ? new Point(time, 0, null)
        : new Point(time, (double) tally.paths / STEP_SECONDS, tally.lagSeconds);
  }

  private static long step(Instant time) {
    return Math.floorDiv(time.getEpochSecond(), STEP_SECONDS);
  }
}
