package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What freshness costs, counted in storage calls. */
class CostIT extends SparkCase {
  private List<SparkSession> warmSessions(int count) {
    List<SparkSession> sessions = Stream.generate(this::newSession).limit(count).toList();
    // The second round settles whatever the first listing raced with.
    sessions.forEach(this::plan);
    sessions.forEach(this::plan);
    return sessions;
  }

  private int plan(SparkSession session) {
    return session.table(table).inputFiles().length;
  }

  private void fill(int files, int perDirectory) {
    for (int i = 0; i < files; i++) {
      String directory = perDirectory < files ? "day=" + i / perDirectory + "/" : "";
      lake.silently().put("data/" + directory + i + ".csv", "1");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "10, 1, list data",
    "10, 8, list data",
    "600, 1, stat data/new.csv",
    "6000, 4, stat data/new.csv"
  })
  void oneChangedFileIsOneCall(int files, int sessions, String call) {
    fill(files, files);
    createNumbers();
    List<SparkSession> warm = warmSessions(sessions);
    lake.put("data/new.csv", "2");
    assertThat(callsDuring(() -> warm.forEach(s -> assertThat(plan(s)).isEqualTo(files + 1))))
        .containsExactly(call);
  }

  @Test
  @Tag(CORE)
  void oneChangedFileAmongManyDiscoveredPartitionsIsOneCall() {
    fill(400, 2);
    spark.conf().set("spark.sql.hive.manageFilesourcePartitions", "false");
    sql("CREATE TABLE $t (id INT, day INT) USING csv PARTITIONED BY (day) LOCATION '$lake/data'");
    plan(spark);
    lake.put("data/day=7/new.csv", "2");
    assertThat(
            callsDuring(() -> assertThat(spark.table(table).where("day = 7").count()).isEqualTo(3)))
        .containsExactly("list data/day=7");
  }

  @Test
  void unqueriedTableAndUnchangedTableCostNothing() {
    fill(3, 3);
    createNumbers();
    List<SparkSession> warm = warmSessions(1);
    assertThat(callsDuring(() -> warm.forEach(this::rows))).isEmpty();
    assertThat(
            callsDuring(
                () -> {
                  lake.put("data/new.csv", "2");
                  rows(spark.sql("SELECT 1"));
                }))
        .isEmpty();
  }

  @Test
  void aMillionEventsForOtherTablesCostNeitherMemoryNorCalls() {
    fill(3, 3);
    createNumbers();
    List<SparkSession> warm = warmSessions(1);
    long before = heapInUse();
    for (int batch = 0; batch < 200; batch++) {
      int at = batch;
      Lake.in(Lake.WATCHED)
          .announceFiles(
              IntStream.range(0, 5_000)
                  .mapToObj(i -> "day=" + i % 50 + "/part-" + at + "-" + i + ".parquet")
                  .toArray(String[]::new));
    }
    assertThat(callsDuring(() -> warm.forEach(this::rows))).isEmpty();
    assertThat(heapInUse() - before).isLessThan(100L << 20);
  }

  private static long heapInUse() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
