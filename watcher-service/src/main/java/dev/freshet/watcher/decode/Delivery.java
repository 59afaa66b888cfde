package dev.freshet.watcher.decode;

import dev.freshet.watcher.change.Changes;
import java.util.Map;
import java.util.Optional;

/**
 * What one or more bodies held.
 *
 * @param events how many events met each outcome
 * @param validationCode what to send back, if this is Event Grid's subscription handshake
 */
public record Delivery(
    Changes changes, Map<Outcome, Integer> events, Optional<String> validationCode) {

  /** What became of an event. */
  public enum Outcome {
    /** It names a change. */
    PUBLISHED,
    /** Its type is known, and changes no content. */
    IGNORED,
    /** Its type is not known. */
    UNKNOWN,
    /** It is unreadable, so all that it could have named counts as changed. */
    MALFORMED
  }
}
