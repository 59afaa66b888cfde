package dev.freshet.client.protocol;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a reader needs to judge whether a source has caught up after trouble. The two ages are
 * measured on the replica's monotonic clock, so clock skew does not affect them.
 *
 * @param holdOff how long events may be held back upstream after an outage or a refused delivery;
 *     zero for a source that pulls its events
 * @param sinceRefusal time since the replica last refused a delivery; null if it never has
 * @param sincePromptEvent time since it last published an event, or saw its canary, that arrived
 *     promptly; null if it never has
 */
public record Recovery(
    Duration holdOff, @Nullable Duration sinceRefusal, @Nullable Duration sincePromptEvent) {

  /** For a source whose upstream holds nothing back. */
  public static final Recovery NONE = new Recovery(Duration.ZERO, null, null);
}
