package dev.freshet.spark.driver;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import dev.freshet.client.InvalidationClient;
import java.util.function.LongSupplier;
import org.apache.spark.metrics.source.Source;

/** Freshet's counters in Spark's metrics system. */
final class Metrics implements Source {
  private final MetricRegistry registry = new MetricRegistry();

  Metrics(InvalidationClient client, Usage usage) {
    Activity total = usage.total();
    add("storageCalls", total.storageCalls::sum);
    add("filesRefreshed", total.changedFiles::sum);
    add("refreshMillis", () -> total.nanos.sum() / 1_000_000);
    add("cachesRefreshed", total.cachesRefreshed::sum);
    add("degradedReads", total.degradedReads::sum);
    add("staleReads", total.staleReads::sum);
    add("recordsApplied", () -> client.stats().recordsApplied());
    add("gaps", () -> client.stats().gaps());
    add("barriers", () -> client.stats().barriers());
    add("barrierTimeouts", () -> client.stats().barrierTimeouts());
    add("missedEvents", () -> client.stats().missedEvents());
  }

  private void add(String name, LongSupplier value) {
    registry.register(name, (Gauge<Long>) value::getAsLong);
  }

  @Override
  public String sourceName() {
    return "freshet";
  }

  @Override
  public MetricRegistry metricRegistry() {
    return registry;
  }
}
