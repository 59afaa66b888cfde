package dev.freshet.spark.listing;

import dev.freshet.client.Journal;
import dev.freshet.client.protocol.Location;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * What listings learn changes and time from.
 *
 * @param clock monotonic nanoseconds
 * @param background runs renewals that no query waits for
 */
public record Feed(
    Journal journal, Unannounced unannounced, LongSupplier clock, Executor background) {

  /** Hears of changes that the maximum age found before any event. */
  public interface Unannounced {
    void report(Location root, Location changed, long stampBefore);
  }

  public Feed(Journal journal, Unannounced unannounced) {
    this(journal, unannounced, System::nanoTime, Parallel.RENEWALS::execute);
  }
}
