package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of change in storage, under every format and shape of location. */
class ChangesIT extends SparkCase {

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet", "orc", "avro", "text"})
  void fileAddedThenOverwrittenThenDeleted(String format) {
    byte[] more = fileOf(format, 2, 3);
    lake.put("data/a", fileOf(format, 1));
    String type = format.equals("text") ? "STRING" : "INT";
    sql("CREATE TABLE $t (id " + type + ") USING " + format + " LOCATION '$lake/data'");

    assertOnlyFreshetFollows(() -> lake.put("data/b", more), "1", "2", "3");
    lake.put("data/a", fileOf(format, IntStream.range(100, 5100).toArray()));
    assertThat(spark.table(table).count()).isEqualTo(5002);
    lake.delete("data/a");
    assertThat(rows(spark)).containsExactly("2", "3");
  }

  @Test
  void binaryFileAdded() {
    lake.put("data/a.png", new byte[3]);
    sql("CREATE TABLE $t USING binaryFile LOCATION '$lake/data'");
    assertOnlyFreshetFollows(
        session -> sql(session, "SELECT length FROM $t"),
        () -> lake.put("data/b.png", new byte[5]),
        "3",
        "5");
  }

  @Test
  @Tag(CORE)
  void overwrittenLongerThenShorterThenAtTheSameLength() {
    lake.put("data/a.csv", "1");
    createNumbers();
    assertOnlyFreshetFollows(() -> lake.put("data/a.csv", "1", "2", "3", "4"), "1", "2", "3", "4");
    lake.put("data/a.csv", "5");
    assertThat(rows(spark)).containsExactly("5");
    lake.put("data/a.csv", "6");
    assertThat(rows(spark)).containsExactly("6");
  }

  @Test
  void fileRenamedIntoWithinAndOutOfTheTable() {
    lake.put("data/a.csv", "1");
    lake.put("data/_temporary/0/b.csv", "2");
    createNumbers();
    assertOnlyFreshetFollows(() -> lake.rename("data/_temporary/0/b.csv", "data/b.csv"), "1", "2");
    lake.rename("data/b.csv", "data/c.csv");
    assertThat(rows(spark)).containsExactly("1", "2");
    lake.rename("data/c.csv", "archive/c.csv");
    assertThat(rows(spark)).containsExactly("1");
  }

  @Test
  void tableEmptiedAndFilledAgain() {
    lake.put("data/a.csv", "1", "2", "3");
    createNumbers();
    assertOnlyFreshetFollows(() -> lake.delete("data"));
    lake.put("data/b.csv", "4");
    assertThat(rows(spark)).containsExactly("4");
  }

  @Test
  void directoryAboveTheTableSwapped() {
    lake.put("current/data/a.csv", "1");
    lake.put("next/data/b.csv", "2");
    sql("CREATE TABLE $t (id INT) USING csv LOCATION '$lake/current/data'");
    assertOnlyFreshetFollows(
        () -> {
          lake.rename("current", "old");
          lake.rename("next", "current");
        },
        "2");
  }

  @Test
  @Tag(CORE)
  void discoveredPartitionsAddedRenamedAndDeleted() {
    followTempViews();
    lake.put("data/day=1/a.csv", "1");
    for (SparkSession session : List.of(spark, stock)) {
      session.read().schema("id INT").csv(lake.url("data")).createOrReplaceTempView(table);
    }
    assertOnlyFreshetFollows(() -> lake.put("data/day=2/a.csv", "2"), "1,1", "2,2");
    lake.rename("data/day=2", "data/day=3");
    assertThat(rows(spark)).containsExactly("1,1", "2,3");
    lake.delete("data/day=1");
    assertThat(rows(spark)).containsExactly("2,3");
  }

  @Test
  @Tag(CORE)
  void firstPartitionDirectoriesAddTheirColumn() {
    lake.put("data/a.csv", "1");
    createNumbers();
    followTempViews();
    spark.table(table).createOrReplaceTempView("followed");
    assertOnlyFreshetFollows(
        () -> {
          lake.delete("data/a.csv");
          lake.put("data/day=7/a.csv", "2");
        },
        "2,7");
    assertThat(rows(sql("TABLE followed"))).containsExactly("2");
  }

  @Test
  void locationThatIsOneFile() {
    lake.put("data/a.csv", "1");
    lake.put("data/other.csv", "9");
    sql("CREATE TABLE $t (id INT) USING csv LOCATION '$lake/data/a.csv'");
    assertOnlyFreshetFollows(() -> lake.put("data/a.csv", "1", "2", "3", "4"), "1", "2", "3", "4");
    lake.delete("data/a.csv");
    assertThat(rows(spark)).isEmpty();
    lake.put("data/a.csv", "5");
    assertThat(rows(spark)).containsExactly("5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"data/20*", "data/*/?.csv", "data/{2026,2027/b.csv}"})
  void glob(String pattern) {
    lake.put("data/2026/a.csv", "1");
    sql("CREATE TABLE $t (id INT) USING csv LOCATION '$lake/" + pattern + "'");
    assertOnlyFreshetFollows(
        () -> {
          lake.put("data/2027/b.csv", "2");
          lake.put("data/misc/notes.txt", "9");
        },
        "1",
        "2");
  }

  @Test
  void recursiveLookupWithANameFilter() {
    lake.put("data/a.csv", "1");
    sql(
        "CREATE TABLE $t (id INT) USING csv"
            + " OPTIONS (recursiveFileLookup true, pathGlobFilter '*.csv') LOCATION '$lake/data'");
    assertOnlyFreshetFollows(
        () -> {
          lake.put("data/x/y/b.csv", "2");
          lake.put("data/x/c.txt", "9");
        },
        "1",
        "2");
  }

  @Test
  void overlappingRootsGiveWhatSparkGives() {
    followTempViews();
    lake.put("data/day=1/a.csv", "1");
    lake.put("data/day=2/a.csv", "2");
    List<List<String>> cases =
        List.of(
            List.of("data", "data"),
            List.of("data/day=*", "data/day=2*"),
            List.of("data/day=1", "data/day=1/a.csv"),
            List.of("data/{day=1/*,day=*/a.csv}"));
    for (List<String> roots : cases) {
      for (Map<String, String> options :
          List.of(
              Map.<String, String>of(),
              Map.of("basePath", lake.url("data")),
              Map.of("recursiveFileLookup", "true"))) {
        String[] paths = roots.stream().map(lake::url).toArray(String[]::new);
        spark.read().options(options).csv(paths).createOrReplaceTempView(table);
        assertThat(rows(spark))
            .as("%s with %s", roots, options)
            .isEqualTo(rows(stock.read().options(options).csv(paths)));
      }
    }
  }

  @Test
  void globSkipsTheLogOfAStream() {
    lake.put("data/a.csv", "1");
    lake.put("data/_spark_metadata/0", "v1");
    followTempViews();
    spark.read().csv(lake.url("data/*")).createOrReplaceTempView(table);
    assertThat(rows(spark)).containsExactly("1");
  }

  @Test
  void followedTempViewReadsPartitionValuesAsItsOwnTypes() {
    followTempViews();
    lake.put("data/k=007/a.csv", "1");
    lake.put("data/k=abc/a.csv", "2");
    spark.read().csv(lake.url("data")).createOrReplaceTempView(table);
    lake.delete("data/k=abc");
    assertThat(rows(sql("SELECT * FROM $t WHERE k = '007'"))).containsExactly("1,007");
    lake.rename("data/k=007/a.csv", "data/a.csv");
    assertThat(rows(spark)).containsExactly("1,null");
  }

  @Test
  void whatSparkHidesStaysHidden() {
    lake.put("data/a.csv", "1");
    createNumbers();
    rows(spark);
    for (String name : List.of("_x.csv", ".x.csv", "x.csv._COPYING_", "_tmp/x.csv", "sub/x.csv")) {
      lake.put("data/" + name, "9");
    }
    lake.put("data_eu/x.csv", "9");
    assertThat(rows(spark)).isEqualTo(rows(stock)).containsExactly("1");
  }

  @Test
  void unusualNames() {
    lake.put("data/ts=2023-06-07 13%3A00%3A00/first.csv", "0");
    sql(
        "CREATE TABLE $t (id INT) USING csv OPTIONS (recursiveFileLookup true) LOCATION '$lake/data'");
    List<String> names = List.of("a#1", "a?b", "a b", "a+b", "100%", "名前", "log💎");
    assertOnlyFreshetFollows(
        session -> sql(session, "SELECT sum(id) FROM $t"),
        () -> names.forEach(n -> lake.put("data/ts=2023-06-07 13%3A00%3A00/" + n + ".csv", "1")),
        "7");
  }

  @Test
  void mountOfAnAzurePath() {
    lake.put("data/a.csv", "1");

    sql("CREATE TABLE $t (id INT) USING csv LOCATION '" + lake.mounted("data") + "'");
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "2"), "1", "2");
  }

  @Test
  void fileThatGrowsAfterItsOnlyEvent() {
    lake.put("data/a.csv", "1");
    createNumbers();
    lake.silently().put("data/b.csv", new byte[0]);
    lake.announceOpen("data/b.csv");
    assertOnlyFreshetFollows(() -> lake.silently().put("data/b.csv", "2"), "1", "2");

    lake.announceFiles("data/b.csv");
    rows(spark);
    assertThat(callsDuring(() -> rows(spark))).isEmpty();
  }
}
