package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.SparkCase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Queries that run while files change. */
class ConcurrencyIT extends SparkCase {
  private static final int CHANGES = 40;

  @Test
  void neverDeadlockFailOrMissAnAcknowledgedChange() throws Exception {
    lake.put("data/day=0/0.csv", "id", "0");
    sql(
        "CREATE TABLE $t USING csv OPTIONS (header true, inferSchema true) LOCATION '$lake/data/day=0'");
    sql(
        "CREATE TABLE $t_days (id INT, day INT) USING csv OPTIONS (header true) PARTITIONED BY (day) LOCATION '$lake/data'");
    sql("MSCK REPAIR TABLE $t_days");
    sql("CREATE VIEW $t_view AS SELECT id FROM $t_days WHERE id >= 0");
    List.of("$t", "$t_view").forEach(name -> sql("CACHE LAZY TABLE " + name));

    AtomicInteger acknowledged = new AtomicInteger(1);
    ExecutorService readers = Executors.newCachedThreadPool();
    List<Future<?>> running = new ArrayList<>();
    for (String name : List.of("$t", "$t", "$t_days", "$t_view", "$t_view")) {
      SparkSession session = newSession();
      running.add(readers.submit(() -> readUntilDone(session, name, acknowledged)));
    }
    for (int id = 1; id < CHANGES; id++) {
      // Every tenth file brings a column, and so a new plan for the cached table.
      lake.put("data/day=0/" + id + ".csv", "id,extra" + id / 10, id + ",x");
      acknowledged.incrementAndGet();
      rows(sql("SELECT count(id) FROM $t_days"));
    }
    for (Future<?> reader : running) {
      reader.get(2, TimeUnit.MINUTES);
    }
    readers.shutdown();
    assertThat(spark.catalog().isCached(table)).isTrue();
  }

  private void readUntilDone(SparkSession session, String name, AtomicInteger acknowledged) {
    int expected;
    do {
      expected = acknowledged.get();
      Row seen = sql(session, "SELECT count(id), count(DISTINCT id) FROM " + name).first();
      assertThat(seen.getLong(0))
          .as(name)
          .isGreaterThanOrEqualTo(expected)
          .isEqualTo(seen.getLong(1));
    } while (expected < CHANGES);
  }
}
