package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.LogLines;
import dev.freshet.spark.testing.SparkCase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The switches, the states and what they show. */
class ControlIT extends SparkCase {
  private void oneRow(String container) {
    lake = Lake.in(container);
    lake.put("data/a.csv", "1");
    createNumbers();
    rows(spark);
  }

  @Test
  void offSwitchWorksInARunningSession() {
    oneRow(Lake.WATCHED);
    spark.conf().set("spark.freshet.enabled", "FALSE");
    lake.put("data/b.csv", "2");
    assertThat(rows(spark)).containsExactly("1");
    assertThat(status("state")).isEqualTo("off");
    spark.conf().set("spark.freshet.enabled", "true");
    assertThat(rows(spark)).containsExactly("1", "2");
  }

  @Test
  void excludedPrefixMatchesWholeNames() {
    oneRow(Lake.WATCHED);
    lake.put("data/b.csv", "2");
    spark.conf().set("spark.freshet.exclude", lake.url("x") + ", " + lake.url("data/"));
    assertThat(rows(spark)).containsExactly("1");
    assertThat(status("reason")).contains("spark.freshet.exclude");
    spark.conf().set("spark.freshet.exclude", lake.url("dat"));
    assertThat(rows(spark)).containsExactly("1", "2");
  }

  @Test
  void unwatchedLocationChecksStorageAndSkipsTheBarrier() {
    oneRow(Lake.UNWATCHED);
    await().atMost(Duration.ofSeconds(60)).until(() -> status("state").equals("unwatched"));
    long barriers = metric("barriers");
    assertOnlyFreshetFollows(() -> lake.silently().put("data/b.csv", "2"), "1", "2");
    assertThat(metric("barriers")).isEqualTo(barriers);
  }

  @Test
  void queryPassesTheBarrierOnceHoweverManyScansItHas() {
    oneRow(Lake.WATCHED);
    long barriers = metric("barriers");
    sql("SELECT (SELECT max(id) FROM $t) FROM $t a JOIN $t b").collectAsList();
    assertThat(metric("barriers")).isEqualTo(barriers + 1);
  }

  @Test
  @Tag(CORE)
  void observeModeReportsStaleQueriesAndChangesNothing() {
    spark.conf().set("spark.freshet.mode", "observe");
    oneRow(Lake.WATCHED);
    assertThat(status("stale_queries")).isEqualTo("0");
    lake.put("data/b.csv", "2");
    assertThat(rows(spark)).containsExactly("1");
    assertThat(status("stale_queries")).isEqualTo("1");

    sql("REFRESH TABLE $t");
    sql("CACHE TABLE $t");
    assertThat(status("stale_queries")).isEqualTo("1");
    lake.put("data/b.csv", "3");
    assertThat(rows(spark)).containsExactly("1", "2");
    assertThat(status("stale_queries")).isEqualTo("2");
  }

  @Test
  @Tag(CORE)
  void wrongValueIsRefusedAndSelectsNothingElse() {
    spark.conf().set("spark.freshet.mode", "observe");
    oneRow(Lake.WATCHED);
    assertThatThrownBy(() -> sql("SET spark.freshet.mode=obsrve"))
        .hasMessageContainingAll("spark.freshet.mode", "'obsrve'", "[repair, observe, portable]");
    assertThatThrownBy(() -> spark.conf().set("spark.freshet.follow", "dataFrames"))
        .hasMessageContainingAll("spark.freshet.follow", "[tempViews, streams]");
    lake.put("data/b.csv", "2");
    assertThat(rows(spark)).containsExactly("1");
  }

  /** So it is with a value from spark-submit, which Spark takes before Freshet is loaded. */
  @Test
  void wrongValueThatSparkDidNotCheckFailsQueriesUntilItIsMended() {
    oneRow(Lake.WATCHED);
    spark.sessionState().conf().settings().put("spark.freshet.mode", "obsrve");
    assertThatThrownBy(() -> rows(spark)).hasMessageContaining("spark.freshet.mode cannot be");
    sql("SET spark.freshet.mode=observe");
    assertThat(rows(spark)).containsExactly("1");
  }

  @Test
  @Tag(CORE)
  void misspeltKeyIsReportedAsSoonAsItIsSet() {
    oneRow(Lake.WATCHED);
    try (LogLines log = new LogLines()) {
      sql("SET spark.freshet.mdoe=observe");
      assertThat(log.lines())
          .singleElement()
          .asString()
          .startsWith("freshet: spark.freshet.mdoe is");
    }
    assertThat(status("reason")).contains("spark.freshet.mdoe is not a setting");
  }

  @Test
  @Tag(CORE)
  void degradedLocationChecksStorageAndKeepsUnchangedCachedData() {
    oneRow(Lake.FLAKY);
    Engine.topic().setHealthy(Lake.FLAKY, false);
    assertOnlyFreshetFollows(() -> lake.silently().put("data/b.csv", "2"), "1", "2");
    assertThat(status("state")).isEqualTo("degraded");
    assertThat(rows(sql("EXPLAIN TABLE $t")).get(0)).contains("Freshet: degraded");

    sql("CACHE TABLE $t");
    assertThat(filesOpenedDuring(() -> rows(spark))).isEmpty();
    lake.silently().put("data/b.csv", "3");
    assertThat(rows(spark)).containsExactly("1", "3");

    lake.silently().put("data/c.csv", "4");
    Engine.topic().setHealthy(Lake.FLAKY, true);
    assertThat(status("state")).isEqualTo("live");
    assertThat(rows(spark)).containsExactly("1", "3", "4");
    assertThat(callsDuring(() -> rows(spark))).isEmpty();
  }

  @Test
  void degradedQueryListsOnlyThePartitionsThatItReads() {
    lake = Lake.in(Lake.FLAKY).silently();
    IntStream.rangeClosed(1, 3).forEach(day -> lake.put("data/day=" + day + "/a.csv", "1"));
    spark.conf().set("spark.sql.hive.manageFilesourcePartitions", "false");
    sql("CREATE TABLE $t (id INT, day INT) USING csv PARTITIONED BY (day) LOCATION '$lake/data'");
    sql("CREATE VIEW $t_view AS SELECT id, day AS d FROM $t");
    rows(spark);
    Engine.topic().setHealthy(Lake.FLAKY, false);
    List.of(1, 3, 4).forEach(day -> lake.put("data/day=" + day + "/b.csv", "1"));

    String filtered = "SELECT id FROM $t_view JOIN range(1, 2) USING (id) WHERE d >= '3'";
    assertThat(callsDuring(() -> assertThat(sql(filtered).count()).isEqualTo(3)))
        .containsExactlyInAnyOrder("list data", "list data/day=3", "list data/day=4");
    assertThat(
            sql("FROM $t SELECT id WHERE day = 1 UNION ALL FROM $t SELECT id WHERE day = 4")
                .count())
        .isEqualTo(3);
    Dataset<Row> everyDay = spark.table(table);
    lake.put("data/day=2/late.csv", "1");
    assertThat(everyDay.count()).isEqualTo(6);
  }

  @Test
  void maximumAgeFindsAChangeWithNoEventThoughReadsNeverStop() {
    oneRow(Lake.WATCHED);
    rows(stock);
    lake.silently().put("data/b.csv", "2");
    assertThat(rows(spark)).containsExactly("1");
    spark.conf().set("spark.freshet.maxAge", "1s");
    await().atMost(Duration.ofSeconds(30)).until(() -> rows(spark).size() == 2);
    assertThat(rows(stock)).containsExactly("1");
  }

  @Test
  @Tag(CORE)
  void showFreshnessListsWhatThisSessionCanRead() {
    oneRow(Lake.WATCHED);
    sql("CREATE VIEW $t_view AS SELECT * FROM $t");
    lake.put("data/b.csv", "2");
    rows(spark);

    Row row = sql("/* why? */ show freshness for default.$t_view;").first();
    assertThat(row.<String>getAs("table")).endsWith("default." + table);
    assertThat(row.<String>getAs("location")).isEqualTo(lake.url("data"));
    assertThat(row.<String>getAs("state")).isEqualTo("live");
    assertThat(row.<String>getAs("reason")).contains("unverified");
    assertThat(row.getTimestamp(5)).isAfterOrEqualTo(row.getTimestamp(4));
    assertThat(row.<Long>getAs("storage_calls")).isEqualTo(2);
    assertThat(sql("SHOW FRESHNESS").collectAsList()).containsExactly(row);
    assertThat(sql(newSession(), "SHOW FRESHNESS").count()).isZero();
    assertThatThrownBy(() -> sql("SHOW FRESHNESS FOR nothing"))
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  @Tag(CORE)
  void otherStatementsParseAsBefore() {
    assertThat(rows(spark.sql("SELECT :x, 'SHOW FRESHNESS'", Map.<String, Object>of("x", 1))))
        .containsExactly("1,SHOW FRESHNESS");
    assertThat(outcome(() -> spark.sql("SELEC 1"))).containsExactly("ParseException");
  }
}
