package dev.freshet.watcher.support;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Registers meters so that their labels are bounded and every series exists from the start. */
public final class Meters {
  private static final Duration[] LAG_BUCKETS =
      IntStream.of(2, 5, 10, 25, 100, 250, 1000, 2500, 10_000, 30_000, 60_000, 300_000, 3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private Meters() {}

  /** One counter for each constant of an enum, which gives the label its value. */
  public static <E extends Enum<E>> Function<E, Counter> counters(
      MeterRegistry registry, String name, Tags tags, String label, Class<E> values) {
    Map<E, Counter> byValue = new EnumMap<>(values);
    for (E value : values.getEnumConstants()) {
      byValue.put(
          value, registry.counter(name, tags.and(label, value.name().toLowerCase(Locale.ROOT))));
    }
    return value -> requireNonNull(byValue.get(value));
  }

  /** A histogram from milliseconds up to an hour. */
  public static Timer lag(MeterRegistry registry, String name, Tags tags) {
    return Timer.builder(name).tags(tags).serviceLevelObjectives(LAG_BUCKETS).register(registry);
  }

  /** A gauge that is 1 or 0. */
  public static void flag(MeterRegistry registry, String name, Tags tags, BooleanSupplier on) {
    Gauge.builder(name, () -> on.getAsBoolean() ? 1 : 0).tags(tags).register(registry);
  }
}
