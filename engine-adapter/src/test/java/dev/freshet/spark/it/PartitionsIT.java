package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables whose partitions the metastore lists. */
class PartitionsIT extends SparkCase {
  @BeforeEach
  void twoDays() {
    lake.put("data/day=1/a.csv", "1");
    lake.put("data/day=2/a.csv", "2");
    sql("CREATE TABLE $t (id INT, day INT) USING csv PARTITIONED BY (day) LOCATION '$lake/data'");
    sql("MSCK REPAIR TABLE $t");
  }

  @Test
  @Tag(CORE)
  void changeInAKnownPartitionCostsOnlyThatPartition() {
    assertOnlyFreshetFollows(() -> lake.put("data/day=1/b.csv", "3"), "1,1", "2,2", "3,1");
    lake.put("data/day=1/c.csv", "4");
    lake.put("data/day=2/c.csv", "5");
    assertThat(callsDuring(() -> rows(sql("SELECT * FROM $t WHERE day = 2"))))
        .containsExactly("list data/day=2");
  }

  @Test
  void partitionWithALocationOfItsOwn() {
    lake.put("elsewhere/a.csv", "7");
    sql("ALTER TABLE $t ADD PARTITION (day = 7) LOCATION '$lake/elsewhere'");
    Function<SparkSession, Dataset<Row>> day = s -> sql(s, "SELECT id FROM $t WHERE day = 7");
    assertOnlyFreshetFollows(day, () -> lake.put("elsewhere/b.csv", "8"), "7", "8");
    sql(newSession(), "INSERT INTO $t VALUES (9, 7)");
    assertThat(rows(day.apply(spark))).containsExactly("7", "8", "9");
  }

  @Test
  void watchedPartitionOfATableThatIsNotWatched() {
    Lake unwatched = Lake.in(Lake.UNWATCHED);
    sql("ALTER TABLE $t SET LOCATION '" + unwatched.url("data") + "'");
    assertOnlyFreshetFollows(() -> lake.put("data/day=1/b.csv", "3"), "1,1", "2,2", "3,1");
  }

  @Test
  void unregisteredDirectoryShowsOnceAnotherSessionRecoversIt() {
    Supplier<List<String>> query = () -> rows(sql("SELECT id FROM $t WHERE day IN (1, 9)"));
    query.get();
    lake.put("data/day=9/a.csv", "9");
    assertThat(query.get()).containsExactly("1");
    assertThat(sql("SHOW PARTITIONS $t").count()).isEqualTo(2);
    sql(newSession(), "ALTER TABLE $t RECOVER PARTITIONS");
    assertThat(query.get()).containsExactly("1", "9");
  }

  @Test
  @Tag(CORE)
  void discoveredDirectoriesNeedNoRepairOfTheMetastore() {
    sql("ALTER TABLE $t SET TBLPROPERTIES ('discover.partitions' = 'true')");
    assertOnlyFreshetFollows(
        () -> {
          lake.put("data/day=3/a.csv", "3");
          lake.put("data/other=4/a.csv", "4");
        },
        "1,1",
        "2,2",
        "3,3");
    assertThat(filesOpenedDuring(() -> rows(sql("SELECT * FROM $t WHERE day > 2"))))
        .containsExactly("data/day=3/a.csv");
    assertThat(sql("SHOW PARTITIONS $t").count()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"202701021200, true", "AA, true", "AA, false"})
  void discoveredDirectoryThatIsNoValueOfItsColumnFailsTheQueriesThatCouldReadIt(
      String value, boolean ansi) {
    spark.conf().set("spark.sql.ansi.enabled", ansi);
    sql("ALTER TABLE $t SET TBLPROPERTIES ('discover.partitions' = 'true')");
    lake.put("data/day=" + value + "/a.csv", "3");
    for (String filter : List.of("true", "day > 1", "day = 202701021200")) {
      assertThatThrownBy(() -> rows(sql("SELECT id FROM $t WHERE " + filter)))
          .hasStackTraceContaining("Cannot read " + lake.url("data/day=" + value));
    }
    for (String filter : List.of("day IN (1, 2)", "day = 1 OR day = 2")) {
      assertThat(rows(sql("SELECT id FROM $t WHERE " + filter))).containsExactly("1", "2");
    }
  }

  @Test
  @Tag(CORE)
  void cachedPartitionsFollowFilesAndTheMetastore() {
    sql("CREATE VIEW $t_one AS SELECT id FROM $t WHERE day = 1");
    sql("CACHE TABLE $t_one");
    lake.put("data/day=2/b.csv", "5");
    assertThat(filesOpenedDuring(() -> rows(sql("TABLE $t_one")))).isEmpty();
    lake.put("data/day=1/b.csv", "3");
    assertThat(rows(sql("TABLE $t_one"))).containsExactly("1", "3");

    sql("CACHE LAZY TABLE $t");
    lake.put("data/day=1/c.csv", "4");
    assertThat(spark.table(table).count()).isEqualTo(5);
    lake.delete("data/day=2");
    assertThat(rows(spark)).containsExactly("1,1", "3,1", "4,1");
    lake.put("data/day=3/a.csv", "6");
    sql(newSession(), "ALTER TABLE $t ADD PARTITION (day = 3)");
    assertThat(rows(spark)).containsExactly("1,1", "3,1", "4,1", "6,3");
    assertThat(filesOpenedDuring(() -> rows(newSession()))).isEmpty();
  }

  @Test
  @Tag(CORE)
  void listingOptionsAreIgnoredAsSparkIgnoresThem() {
    sql(
        "CREATE TABLE $t_o (id INT, day INT) USING csv OPTIONS (pathGlobFilter '*.txt')"
            + " PARTITIONED BY (day) LOCATION '$lake/data'");
    sql("MSCK REPAIR TABLE $t_o");
    assertThat(outcome(() -> sql("TABLE $t_o"))).isEqualTo(outcome(() -> sql(stock, "TABLE $t_o")));
  }

  @Test
  void truncateByAnotherSession() {
    sql("CREATE DATABASE $t_db LOCATION '$lake/db'");
    sql("CREATE TABLE $t_db.m USING csv PARTITIONED BY (day) AS SELECT * FROM $t");
    assertOnlyFreshetFollows(
        session -> sql(session, "TABLE $t_db.m"),
        () -> sql(newSession(), "TRUNCATE TABLE $t_db.m PARTITION (day = 1)"),
        "2,2");
  }

  @Test
  void manualRefreshAndANewSessionGoToStorage() {
    rows(spark);
    lake.silently().put("data/day=1/b.csv", "3");
    assertThat(rows(spark)).hasSize(2);
    spark.catalog().refreshTable(table);
    assertThat(rows(spark)).hasSize(3);
    lake.silently().put("data/day=1/c.csv", "4");
    assertThat(rows(newSession())).hasSize(4);
  }
}
