package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.LogLines;
import dev.freshet.spark.testing.SparkCase;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Freshness through public API alone. */
class PortableModeIT extends SparkCase {
  @Override
  protected SparkSession newSession() {
    SparkSession session = super.newSession();
    session.conf().set("spark.freshet.mode", "portable");
    return session;
  }

  @BeforeEach
  void oneRow() {
    lake.put("data/a.csv", "1");
    createNumbers();
  }

  @Test
  @Tag(CORE)
  void filesAddedOverwrittenRenamedAndDeleted() {
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "2"), "1", "2");
    lake.put("data/b.csv", "2", "3", "4", "5");
    lake.rename("data/a.csv", "archive/a.csv");
    assertThat(rows(spark)).containsExactly("2", "3", "4", "5");
    lake.delete("data");
    assertThat(rows(spark)).isEmpty();
    assertThat(callsDuring(() -> rows(spark))).isEmpty();
    assertThat(rows(sql("EXPLAIN TABLE $t")).get(0)).doesNotContain("Freshet");
    assertThat(status("reason")).contains("portable mode");
  }

  @Test
  void viewsAndSubqueriesFollowAndDataFramesStay() {
    sql("CREATE VIEW $t_view AS SELECT (SELECT max(id) FROM $t) AS top");
    Dataset<Row> held = spark.table(table);
    rows(held);
    assertOnlyFreshetFollows(s -> sql(s, "TABLE $t_view"), () -> lake.put("data/b.csv", "2"), "2");
    assertThat(rows(held)).containsExactly("1");
  }

  @Test
  @Tag(CORE)
  void cachedTableStaysAsInStockSparkAndIsReported() {
    sql("CACHE TABLE $t");
    assertThat(status("state")).isEqualTo("live");
    lake.put("data/b.csv", "2");
    try (LogLines log = new LogLines()) {
      assertThat(rows(spark)).containsExactly("1");
      assertThat(log.lines())
          .singleElement()
          .asString()
          .contains(lake.url("data"), "REFRESH TABLE");
    }
    assertThat(status("state")).isEqualTo("held");
    sql("UNCACHE TABLE $t");
    assertThat(rows(spark)).containsExactly("1", "2");
    assertThat(status("state")).isEqualTo("live");
  }

  @Test
  void metastorePartitions() {
    sql(
        "CREATE TABLE $t_p USING csv PARTITIONED BY (day) LOCATION '$lake/p' AS SELECT 1 id, 1 day");
    assertOnlyFreshetFollows(
        s -> sql(s, "SELECT id FROM $t_p WHERE day = 1"),
        () -> lake.put("p/day=1/b.csv", "2"),
        "1",
        "2");
  }

  @Test
  void writeAndDdlByAnotherSession() {
    assertOnlyFreshetFollows(() -> sql(newSession(), "INSERT INTO $t VALUES (2)"), "1", "2");
    sql(newSession(), "ALTER TABLE $t ADD COLUMNS (n INT)");
    assertThat(rows(spark)).containsExactly("1,null", "2,null");
    sql(newSession(), "DROP TABLE $t");
    sql(newSession(), "CREATE TABLE $t USING csv LOCATION '$lake/new' AS SELECT 'ann'  name");
    assertThat(rows(spark)).containsExactly("ann");
  }

  @Test
  void degradedLocation() {
    lake = Lake.in(Lake.FLAKY).silently();
    table = lake.folder();
    oneRow();
    Engine.topic().setHealthy(Lake.FLAKY, false);
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "2"), "1", "2");
  }
}
