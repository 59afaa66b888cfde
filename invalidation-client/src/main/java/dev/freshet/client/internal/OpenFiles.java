package dev.freshet.client.internal;

import dev.freshet.client.protocol.Location;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Files that were created and not yet closed, and so can grow with no event. When there are too
 * many, the oldest is treated as closed.
 */
final class OpenFiles {
  private final int capacity;
  private final Ticker ticker;

  // Guarded by this.
  private final Map<Location, Long> createdAt = new LinkedHashMap<>();
  private final NavigableMap<String, Location> sorted = new TreeMap<>();

  OpenFiles(int capacity, Ticker ticker) {
    this.capacity = capacity;
    this.ticker = ticker;
  }

  synchronized void opened(Location file, Duration age) {
    createdAt.remove(file);
    createdAt.put(file, ticker.nanos() - age.toNanos());
    sorted.put(sortKey(file), file);
    if (createdAt.size() > capacity) {
      closed(createdAt.keySet().iterator().next());
    }
  }

  synchronized void closed(Location file) {
    if (!createdAt.isEmpty() && createdAt.remove(file) != null) {
      sorted.remove(sortKey(file));
    }
  }

  synchronized Set<String> below(Location root, Duration maxAge) {
    if (createdAt.isEmpty()) {
      return Set.of();
    }
    long now = ticker.nanos();
    Set<String> young = new HashSet<>();
    for (Location file : sorted.tailMap(sortKey(root)).values()) {
      if (!root.covers(file)) {
        break;
      }
      if (Duration.ofNanos(now - createdAt.getOrDefault(file, now)).compareTo(maxAge) < 0) {
        young.add(root.relativize(file));
      }
    }
    return young;
  }

  /** With the final slash, a path and everything below it sort next to each other. */
  private static String sortKey(Location location) {
    return String.join("/", location.segments()) + "/";
  }
}
