package dev.freshet.client.internal;

import dev.freshet.client.Coverage;
import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts changes that no event announced, and degrades the roots where that keeps happening. */
final class MissedEvents {
  /*
   * A reported change is only a suspect, because its event may still be on the way. If none comes
   * within the grace period, it counts as missed and its root gets a strike. A root with enough
   * recent strikes is distrusted, which means that its coverage is degraded.
   */

  static final int STRIKES = 3;

  /** How long a strike counts, and how long a root stays degraded after the last one. */
  static final Duration MEMORY = Duration.ofHours(1);

  private static final Log LOG = new Log(MissedEvents.class);
  private static final int MAX_SUSPECTS = 10_000;
  private static final int MAX_ROOTS = 1_000;
  private static final int LOGGED_PER_STRIKE = 10;

  private record Suspect(Location root, long reportedAt, long stamp) {}

  /** Everything found within one grace period is one strike: one lost event can hide many files. */
  private static final class Strikes {
    final List<Long> times = new ArrayList<>();
    int pathsInLast;

    long last() {
      return times.get(times.size() - 1);
    }
  }

  private final long graceNanos;
  private final TrieJournal journal;
  private final Ticker ticker;

  // A second journal, fed only by events. The main one cannot show that an event came, because the
  // caller may mark there the very change that it reported.
  private final TrieJournal announced;

  // Guarded by this; oldest first.
  private final Map<Location, Suspect> suspects = new LinkedHashMap<>();
  private final Map<Location, Strikes> strikes = new LinkedHashMap<>();
  private long count;

  private volatile List<Location> distrusted = List.of();

  MissedEvents(Duration grace, TrieJournal journal, Ticker ticker) {
    this.graceNanos = grace.toNanos();
    this.journal = journal;
    this.ticker = ticker;
    this.announced = new TrieJournal(5 * MAX_SUSPECTS, ticker);
  }

  synchronized void report(Location root, Location changed, long stampBefore) {
    if (suspects.size() < MAX_SUSPECTS && journal.changesSince(changed, stampBefore).isEmpty()) {
      long stamp = announced.stamp();
      // Asking pins the path in the journal. Otherwise the eviction of other paths could make it
      // look announced.
      announced.changesSince(changed, stamp);
      suspects.putIfAbsent(changed, new Suspect(root, ticker.nanos(), stamp));
    }
  }

  /** Call after the main journal has the change, so that a concurrent report sees one of them. */
  void announce(Message.Change change) {
    synchronized (this) {
      if (suspects.isEmpty()) {
        return;
      }
    }
    announced.apply(change, Duration.ZERO);
  }

  /** Drops all suspects after a gap, because their events may have been among the lost records. */
  synchronized void acquitAll() {
    suspects.clear();
  }

  synchronized void review() {
    long now = ticker.nanos();
    for (var oldestFirst = suspects.entrySet().iterator(); oldestFirst.hasNext(); ) {
      var entry = oldestFirst.next();
      if (now - entry.getValue().reportedAt < graceNanos) {
        break;
      }
      if (announced.changesSince(entry.getKey(), entry.getValue().stamp).isEmpty()) {
        convict(entry.getKey(), entry.getValue());
      }
      oldestFirst.remove();
    }
    for (var oldestFirst = strikes.entrySet().iterator(); oldestFirst.hasNext(); ) {
      var entry = oldestFirst.next();
      if (now - entry.getValue().last() < MEMORY.toNanos() && strikes.size() <= MAX_ROOTS) {
        break;
      }
      trustAgain(entry.getKey());
      oldestFirst.remove();
    }
  }

  /** Why the location is degraded, or null if it overlaps no distrusted root. */
  @Nullable Coverage distrust(Location location) {
    for (Location root : distrusted) {
      if (root.covers(location) || location.covers(root)) {
        return Coverages.degraded("changes under " + root + " keep arriving with no event");
      }
    }
    return null;
  }

  synchronized long count() {
    return count;
  }

  private void convict(Location changed, Suspect suspect) {
    count++;
    Strikes record = strikes.computeIfAbsent(suspect.root, root -> new Strikes());
    if (record.times.isEmpty() || suspect.reportedAt - record.last() >= graceNanos) {
      record.times.removeIf(time -> suspect.reportedAt - time >= MEMORY.toNanos());
      record.times.add(suspect.reportedAt);
      record.pathsInLast = 0;
      strikes.remove(suspect.root);
      strikes.put(suspect.root, record);
    }
    if (++record.pathsInLast <= LOGGED_PER_STRIKE) {
      LOG.warn("{} changed in storage, and no event announced it", changed);
    }
    if (record.times.size() >= STRIKES && !distrusted.contains(suspect.root)) {
      LOG.warn("Degraded, so reads check storage: events keep going missing for {}", suspect.root);
      List<Location> more = new ArrayList<>(distrusted);
      more.add(suspect.root);
      distrusted = more;
    }
  }

  private void trustAgain(Location root) {
    if (distrusted.contains(root)) {
      journal.doubt(root);
      distrusted = distrusted.stream().filter(other -> !other.equals(root)).toList();
      LOG.info("Relying on events again for {}", root);
    }
  }
}
