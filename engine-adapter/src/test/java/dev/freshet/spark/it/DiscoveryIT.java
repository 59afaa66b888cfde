package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Directories that come and go under an index which is carried from one query to the next. */
class DiscoveryIT extends SparkCase {
  private Dataset<Row> read(SparkSession session, String path) {
    return session.read().schema("id INT").csv(lake.url(path));
  }

  private void followedViewOf(String path) {
    followTempViews();
    read(spark, path).createOrReplaceTempView(table);
    rows(spark);
  }

  /** After each change a followed view must equal a new read, which a stock one does not. */
  private void assertFollows(String path, Runnable... changes) {
    followedViewOf(path);
    for (Runnable change : changes) {
      Dataset<Row> stale = read(stock, path);
      change.run();
      List<String> expected = rows(read(stock, path));
      assertThat(outcome(() -> stale)).isNotEqualTo(expected);
      assertThat(rows(spark)).isEqualTo(expected);
    }
  }

  @Test
  @Tag(CORE)
  void partitionsAreAddedChangedAndRemoved() {
    lake.put("data/year=1/day=1/a.csv", "1");
    assertFollows(
        "data",
        () -> lake.put("data/year=1/day=2/a.csv", "2"),
        () -> {
          lake.put("data/year=2/day=__HIVE_DEFAULT_PARTITION__/a.csv", "3");
          lake.put("data/year=2/day=4/a.csv", "4");
          lake.put("data/year=1/day=1/b.csv", "5");
        },
        () -> lake.delete("data/year=1/day=1"),
        () -> lake.put("data/year=3/day=1/a.csv", "6"));
  }

  @Test
  void newValueIsReadAsTheTypeThatAllPartitionsGiveTogether() {
    IntStream.range(0, 5).forEach(key -> lake.put("data/key=" + key + "/a.csv", "1"));
    lake.put("data/key=x/a.csv", "2");
    assertFollows(
        "data", () -> lake.put("data/key=007/a.csv", "3"), () -> lake.put("data/key=y/a.csv", "4"));
  }

  @Test
  void directoryThatConflictsWithThePartitionsFailsAsInANewApplication() {
    lake.put("data/day=1/a.csv", "1");
    followedViewOf("data");
    lake.put("data/old/day=2/a.csv", "2");
    assertThatThrownBy(() -> read(stock, "data")).hasMessageContaining("Conflicting directory");
    assertThatThrownBy(() -> rows(spark)).hasStackTraceContaining("Conflicting directory");
    lake.delete("data/old");
    lake.put("data/day=3/a.csv", "3");
    assertThat(rows(spark)).containsExactly("1,1", "3,3");
  }

  @Test
  void globGainsFilesAndDirectories() {
    lake.put("data/a/1.csv", "1");
    assertFollows(
        "data/*",
        () -> lake.put("data/2.csv", "2"),
        () -> lake.put("data/b/3.csv", "3"),
        () -> lake.put("data/a/4.csv", "4"));
  }
}
