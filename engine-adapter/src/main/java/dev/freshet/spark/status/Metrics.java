package dev.freshet.spark.status;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import dev.freshet.client.InvalidationClient;
import dev.freshet.spark.statement.Cost;
import dev.freshet.spark.statement.StorageMonitor;
import java.util.function.LongSupplier;
import org.apache.spark.metrics.source.Source;

/** Freshet's counters in Spark's metrics system. */
public final class Metrics implements Source {
  private final MetricRegistry registry = new MetricRegistry();

  public Metrics(StorageMonitor monitor) {
    Cost total = monitor.totalCost();
    InvalidationClient client = monitor.client();
    add("storageCalls", () -> total.get(Cost.Count.STORAGE_CALLS));
    add("filesRefreshed", () -> total.get(Cost.Count.CHANGED_FILES));
    add("refreshMillis", () -> total.get(Cost.Count.NANOS) / 1_000_000);
    add("cachesRefreshed", () -> total.get(Cost.Count.CACHES_REFRESHED));
    add("degradedReads", () -> total.get(Cost.Count.DEGRADED_READS));
    add("staleReads", () -> total.get(Cost.Count.STALE_READS));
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
