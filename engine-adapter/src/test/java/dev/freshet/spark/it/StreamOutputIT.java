package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Directories that start or stop being the output of a stream, whose log names their files. */
@Tag(SparkCase.CORE)
class StreamOutputIT extends SparkCase {
  private void commit(String file) {
    String entry =
        "{\"path\":\"%s\",\"size\":2,\"isDir\":false,\"modificationTime\":0,\"blockReplication\":1,"
            + "\"blockSize\":1,\"action\":\"add\"}";
    lake.put("data/_spark_metadata/0", "v1", entry.formatted(lake.url(file)));
  }

  private void createTableAndFollowedView() {
    createNumbers();
    followTempViews();
    for (SparkSession session : List.of(spark, stock)) {
      session.read().schema("id INT").csv(lake.url("data")).createOrReplaceTempView("followed");
    }
  }

  private Dataset<Row> both(SparkSession session) {
    return sql(session, "TABLE followed UNION ALL TABLE $t");
  }

  @Test
  void batchJobOverwritesAStreamsOutput() {
    lake.put("data/a.csv", "1");
    commit("data/a.csv");
    createTableAndFollowedView();
    assertOnlyFreshetFollows(
        this::both,
        () -> {
          lake.delete("data");
          lake.put("data/b.csv", "2");
        },
        "2",
        "2");
    assertThat(lake.local("data/_spark_metadata")).doesNotExist();
  }

  @Test
  void directoryBecomesAStreamsOutput() {
    lake.put("data/a.csv", "1");
    createTableAndFollowedView();
    assertOnlyFreshetFollows(
        this::both,
        () -> {
          lake.put("data/committed.csv", "2");
          lake.put("data/uncommitted.csv", "9");
          commit("data/committed.csv");
        },
        "2",
        "2");
    assertThat(rows(spark)).isEqualTo(rows(newSession())).containsExactly("2");
  }

  @ParameterizedTest
  @CsvSource({"true, true", "false, true", "true, false", "false, false"})
  void partitionedTableBecomesAStreamsOutput(boolean inMetastore, boolean watched) {
    lake = Lake.in(watched ? Lake.WATCHED : Lake.UNWATCHED);
    List.of(spark, stock)
        .forEach(s -> s.conf().set("spark.sql.hive.manageFilesourcePartitions", inMetastore));
    lake.put("data/day=1/a.csv", "1");
    sql("CREATE TABLE $t (id INT, day INT) USING csv PARTITIONED BY (day) LOCATION '$lake/data'");
    if (inMetastore) {
      sql("MSCK REPAIR TABLE $t");
    }
    assertOnlyFreshetFollows(
        () -> {
          lake.put("data/day=1/committed.csv", "2");
          commit("data/day=1/committed.csv");
        },
        "2,1");
    assertThat(rows(spark)).containsExactly("2,1");
  }
}
