package dev.freshet.spark.listing;

import dev.freshet.client.Changes;
import dev.freshet.client.protocol.Location;
import dev.freshet.spark.support.Log;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files below one root, shared by all sessions and repaired when a query asks. */
public final class Listing {
  /*
   * Each state carries the journal's stamp as read BEFORE its storage calls. A change that races
   * with those calls has a later stamp, so the next query repairs it again. A failed repair
   * publishes nothing. States are immutable and swapped; queries that need no repair take no lock,
   * and those that queue on it usually find the work done when their turn comes.
   */

  private static final int MOST_SINGLE_REPORTS = 1_000;

  /** When storage was last listed, and which directories that skipped. */
  private record Check(long at, Set<String> unread) {}

  private record State(Contents contents, long stamp, long repairedAt, Age age, Check check) {}

  private final Storage storage;
  private final Location location;
  private final ListingContext context;
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicBoolean renewing = new AtomicBoolean();
  private volatile @Nullable State state;

  public Listing(Storage storage, Location location, ListingContext context) {
    this.storage = storage;
    this.location = location;
    this.context = context;
  }

  public Storage storage() {
    return storage;
  }

  public Location location() {
    return location;
  }

  /** The contents as storage last showed them, however long ago that was. */
  public Optional<Contents> lastSeen() {
    return Optional.ofNullable(state).map(State::contents);
  }

  /** The contents if they meet the requirement with no call to storage. */
  public @Nullable Contents readIfFresh(Requirement requirement) {
    return ifFresh(requirement, context.journal().stamp());
  }

  /** Contents that show every change in the journal, and are no older than demanded. */
  public Contents read(Requirement requirement) throws IOException {
    long needed = context.journal().stamp();
    Contents fresh = ifFresh(requirement, needed);
    if (fresh != null) {
      return fresh;
    }
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      throw Pool.interrupted(e);
    }
    try {
      fresh = ifFresh(requirement, needed);
      return fresh != null ? fresh : publish(refresh(requirement), requirement.meter());
    } finally {
      lock.unlock();
    }
  }

  /**
   * Marks whatever another listing of these roots disagrees on. Spark's own listing can be ahead of
   * the events, and Freshet must never show less than Spark would.
   */
  public static void compare(List<Listing> listings, List<FileStatus> listed) {
    if (listings.size() == 1) {
      listings.get(0).compareWith(listed);
      return;
    }
    Map<Path, List<FileStatus>> byRoot = new HashMap<>();
    listings.forEach(listing -> byRoot.put(listing.storage.root(), new ArrayList<>()));
    for (FileStatus file : listed) {
      for (Path above = file.getPath(); above != null; above = above.getParent()) {
        List<FileStatus> below = byRoot.get(above);
        if (below != null) {
          below.add(file);
        }
      }
    }
    listings.forEach(l -> l.compareWith(byRoot.getOrDefault(l.storage.root(), List.of())));
  }

  private void compareWith(List<FileStatus> listed) {
    State known = state;
    if (known == null) {
      return;
    }
    List<String> seen = new ArrayList<>(listed.size());
    Set<String> differing = new HashSet<>();
    for (FileStatus file : listed) {
      String path = storage.relativize(file.getPath()).orElse(null);
      FileStatus ours = path == null ? null : known.contents().file(path);
      if (path != null && (ours != null || storage.selection().admitsFile(path))) {
        seen.add(path);
        if (!Directory.sameSizeAndTime(ours, file)) {
          differing.add(path);
        }
      }
    }
    if (!differing.isEmpty() || seen.size() != known.contents().size()) {
      Set<String> gone = new HashSet<>(known.contents().changedSince(Contents.EMPTY));
      seen.forEach(gone::remove);
      differing.addAll(gone);
    }
    if (differing.size() > MOST_SINGLE_REPORTS) {
      context.journal().markTree(location);
    } else {
      differing.forEach(path -> context.journal().markFile(location.resolve(path)));
    }
  }

  private @Nullable Contents ifFresh(Requirement requirement, long needed) {
    State known = state;
    if (known == null) {
      return null;
    }
    if (requirement.checkStorage()) {
      boolean shared =
          known.check().at() - requirement.startedAt() >= 0
              && requirement.unread().containsAll(known.check().unread());
      return shared ? known.contents() : null;
    }
    if (known.age().expired(requirement.startedAt(), requirement.maxAge())
        || (known.stamp() < needed && !changesSince(known.stamp()).isEmpty())
        || (known.repairedAt() - requirement.startedAt() < 0
            && !openFiles(requirement).isEmpty())) {
      return null;
    }
    renewIfHalfExpired(known, requirement);
    return known.contents();
  }

  private State refresh(Requirement requirement) throws IOException {
    State known = state;
    if (known == null) {
      return relist(null, Set.of(), requirement.meter());
    }
    if (requirement.checkStorage()) {
      // The directories that queries keep skipping have a maximum age too.
      boolean expired = known.age().expired(requirement.startedAt(), requirement.maxAge());
      return relist(known, expired ? Set.of() : requirement.unread(), requirement.meter());
    }
    if (known.age().expired(requirement.startedAt(), requirement.maxAge())) {
      return relistForAge(known, requirement.meter());
    }
    renewIfHalfExpired(known, requirement);
    return repair(known, openFiles(requirement), requirement.meter());
  }

  private State repair(State known, Set<String> openFiles, Meter meter) throws IOException {
    long now = context.ticker().read();
    long stamp = context.journal().stamp();
    Changes changes = changesSince(known.stamp());
    if (changes.trees().contains("")) {
      return relist(known, Set.of(), meter);
    }
    Set<String> files = new HashSet<>(changes.files());
    files.addAll(openFiles);
    Contents contents =
        new Repair(
                storage,
                context.storageCalls(),
                known.contents(),
                new Changes(files, changes.trees()),
                meter)
            .announced();
    return new State(contents, stamp, now, known.age(), known.check());
  }

  private State relist(@Nullable State known, Set<String> unread, Meter meter) throws IOException {
    long now = context.ticker().read();
    long stamp = context.journal().stamp();
    // Asking even on a first listing tells the journal that this root has a reader.
    Changes changes = changesSince(known == null ? stamp : known.stamp());
    Contents before = known == null ? Contents.EMPTY : known.contents();
    Contents contents =
        new Repair(storage, context.storageCalls(), before, changes, meter).everything(unread);
    Check check = new Check(now, unread);
    return known == null || unread.isEmpty()
        ? new State(contents, stamp, now, Age.startingAt(now), check)
        : new State(contents, known.stamp(), now, known.age(), check);
  }

  private State relistForAge(State known, Meter meter) throws IOException {
    State listed = relist(known, Set.of(), meter);
    Changes heard = changesSince(known.stamp());
    listed.contents().changedSince(known.contents()).stream()
        .filter(path -> !heard.files().contains(path) && !RelativePaths.within(path, heard.trees()))
        .limit(MOST_SINGLE_REPORTS)
        .forEach(
            path -> context.unannounced().report(location, location.resolve(path), known.stamp()));
    return listed;
  }

  private void renewIfHalfExpired(State known, Requirement requirement) {
    if (known.age().halfExpired(requirement.startedAt(), requirement.maxAge())
        && renewing.compareAndSet(false, true)) {
      context.background().execute(() -> renew(known, requirement.meter()));
    }
  }

  /** Lists without the lock, so that queries go on repairing meanwhile. */
  private void renew(State known, Meter meter) {
    try {
      State listed = relistForAge(known, meter);
      lock.lock();
      try {
        State current = state;
        if (current != null && current.check().at() - listed.check().at() <= 0) {
          publish(repair(listed, Set.of(), meter), meter);
        }
      } finally {
        lock.unlock();
      }
    } catch (IOException | RuntimeException e) {
      Log.warn("Could not renew the listing of " + location + ", so a query will: " + e);
    } finally {
      renewing.set(false);
    }
  }

  private Contents publish(State next, Meter meter) {
    State known = state;
    state = next;
    int changed = known == null ? 0 : next.contents().changedSince(known.contents()).size();
    meter.refreshed(changed);
    return next.contents();
  }

  private Changes changesSince(long stamp) {
    return context.journal().changesSince(location, stamp);
  }

  /** A file that was created but not closed can grow without a further event. */
  private Set<String> openFiles(Requirement requirement) {
    return context.journal().openFiles(location, Age.ofOpenFiles(requirement.maxAge()));
  }
}
