package dev.freshet.watcher.source;

import dev.freshet.watcher.support.Meters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.function.Function;

/** What became of one request, queue message or hub record. */
public enum DeliveryOutcome {
  ACCEPTED,
  HANDSHAKE,
  UNAUTHORIZED,
  INVALID,
  TOO_LARGE,
  REFUSED,
  POISONED;

  /** The counters of one source. */
  public static Function<DeliveryOutcome, Counter> counters(MeterRegistry registry, String source) {
    return Meters.counters(
        registry,
        "freshet.deliveries",
        Tags.of("source", source),
        "outcome",
        DeliveryOutcome.class);
  }
}
