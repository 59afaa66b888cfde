package dev.freshet.spark.driver;

import dev.freshet.client.Journal;
import dev.freshet.client.protocol.Location;
import dev.freshet.spark.listing.Age;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps fresh something that Freshet cannot repair by path, by refreshing it whole. */
public final class Follower {
  private record Refreshed(long stamp, Age age) {}

  private final List<Location> roots;
  private @Nullable Refreshed last; // Guarded by this.
  private long generation; // Guarded by this.

  public Follower(List<Location> roots) {
    this.roots = List.copyOf(roots);
  }

  public List<Location> roots() {
    return roots;
  }

  /**
   * Runs the refresh if anything may have changed since it last began, as is so the first time.
   *
   * @return a number that grows with each refresh
   */
  public long catchUp(Query query, Runnable refresh) {
    List<Location> watched = roots.stream().filter(query::watches).toList();
    if (watched.isEmpty()) {
      return 0;
    }
    Location table = roots.get(0);
    boolean degraded = watched.stream().anyMatch(root -> query.mustCheckStorage(root, table));
    synchronized (this) {
      Refreshed known = last;
      // A refresh that began after the query did has seen all that the query must.
      boolean shared = known != null && known.age().since() - query.startedAt() >= 0;
      long now = System.nanoTime();
      long stamp = query.driver().client().journal().stamp();
      if (!shared
          && (changed(query, known == null ? stamp : known.stamp())
              || known == null
              || degraded
              || known.age().expired(query.startedAt(), query.maxAge()))) {
        refresh.run();
        last = new Refreshed(stamp, Age.startingAt(now));
        generation++;
        query.activity(table).refreshed(0, System.nanoTime() - now);
      }
      return generation;
    }
  }

  /** Whether the journal holds a change since the last refresh. */
  public synchronized boolean heardOfChange(Query query) {
    return last != null && changed(query, last.stamp());
  }

  private boolean changed(Query query, long stamp) {
    Journal journal = query.driver().client().journal();
    return roots.stream()
        .anyMatch(
            root ->
                !journal.changesSince(root, stamp).isEmpty()
                    || !journal.openFiles(root, Age.ofOpenFiles(query.maxAge())).isEmpty());
  }
}
