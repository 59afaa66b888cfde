package dev.freshet.client;

import dev.freshet.client.protocol.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * Records every change that the client hears of, each with a stamp from one counter. Thread-safe
 * and bounded.
 *
 * <p>Read {@link #stamp} <em>before</em> asking storage, and keep it with the answer. The answer
 * holds for as long as {@link #changesSince} that stamp is empty. Unlike a dirty flag, this cannot
 * lose a change that arrives during the read. The journal may report more than changed, never less.
 */
public interface Journal {

  /** An empty journal that no topic feeds. {@link InvalidationClient#journal} gives a fed one. */
  static Journal create() {
    return Implementations.newJournal();
  }

  /** The counter now. Every later mark is above it. */
  long stamp();

  /**
   * What was marked at or below {@code root} after {@code stamp}, in time proportional to the
   * root's depth plus the number of changes. A tree mark at or above the root gives the one tree
   * {@code ""}.
   */
  Changes changesSince(Location root, long stamp);

  /**
   * The files at or below {@code root}, relative to it, that were created less than {@code maxAge}
   * ago and not closed since. They can grow with no event, so look them up on every read.
   */
  Set<String> openFiles(Location root, Duration maxAge);

  /** Records that this process changed a file, without waiting for storage to say so. */
  void markFile(Location file);

  /** Records that this process changed a path or anything below it. */
  void markTree(Location tree);

  /** When the last change known at or below {@code root} happened. For people, not for caches. */
  Optional<Instant> lastChange(Location root);
}
