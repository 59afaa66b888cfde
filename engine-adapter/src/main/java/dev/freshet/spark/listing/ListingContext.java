package dev.freshet.spark.listing;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.freshet.client.Journal;
import dev.freshet.client.protocol.Location;
import java.util.concurrent.Executor;

/**
 * What all the listings of an application share.
 *
 * @param storageCalls caps the calls that listings make in parallel
 * @param background runs renewals that no query waits for
 */
public record ListingContext(
    Journal journal,
    Unannounced unannounced,
    Ticker ticker,
    Pool storageCalls,
    Executor background) {

  /** Hears of changes that the maximum age found before any event. */
  public interface Unannounced {
    void report(Location root, Location changed, long stampBefore);
  }
}
