package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.SparkCase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemasIT extends SparkCase {
  private void createInferred(String moreOptions) {
    sql(
        "CREATE TABLE $t USING csv OPTIONS (header true, inferSchema true"
            + moreOptions
            + ") LOCATION '$lake/data'");
  }

  private void people() {
    lake.put("data/a.csv", "id,name,score", "1,ann,100");
    createInferred("");
  }

  private void evolve() {
    sql("ALTER TABLE $t SET TBLPROPERTIES ('freshet.schema' = 'evolve')");
  }

  private String columns(SparkSession session) {
    return session.table(table).schema().catalogString();
  }

  @Test
  @Tag(CORE)
  void columnInTheMiddleIsAppendedAndShiftsNothing() {
    people();
    sql("ALTER TABLE $t ALTER COLUMN name COMMENT '名前'");
    assertOnlyFreshetFollows(
        () -> lake.put("data/a.csv", "id,age,name,score", "1,7,ann,100"), "1,ann,100,7");

    assertThat(sql("DESCRIBE $t").collectAsList().stream().map(row -> row.mkString(" ")))
        .containsExactly("id int null", "name string 名前", "score int null", "age int null");
    assertThat(rows(sql("SHOW COLUMNS IN $t"))).contains("age");
    assertThat(columns(stock))
        .as("the metastore")
        .isEqualTo("struct<id:int,name:string,score:int>");
  }

  @Test
  @Tag(CORE)
  void mixedHeadersUnderFiltersAndPruning() {
    people();
    assertOnlyFreshetFollows(
        () -> {
          lake.put("data/b.csv", "score,ID,name", "200,2,bob");
          lake.put("data/c.csv", "city, id", "Oslo,3");
          lake.put("data/f.csv", "id,name,score,city");
          lake.put("data/d.csv", "id,name,score");
          lake.put("data/e.csv", new byte[0]);
        },
        "1,ann,100,null",
        "2,bob,200,null",
        "3,null,null,Oslo");
    assertThat(rows(sql("SELECT id FROM $t WHERE score > 150"))).containsExactly("2");
    assertThat(rows(sql("SELECT city FROM $t WHERE name IS NULL"))).containsExactly("Oslo");
    assertThat(rows(sql("SELECT count(*), count(city) FROM $t"))).containsExactly("3,1");
    assertThat(rows(sql("SELECT a.city FROM $t a JOIN $t b USING (city)"))).containsExactly("Oslo");
  }

  @ParameterizedTest
  @ValueSource(strings = {", sep ';'", ", sep ';', multiLine true"})
  @Tag(CORE)
  void fileAsASpreadsheetSavesIt(String options) {
    lake.put("data/a.csv", "id;name", "1;ann");
    createInferred(options);
    byte[] saved = "\uFEFF\"Name\";Age;ID\r\n\r\n\"b;ob\";7;2\r\n".getBytes(StandardCharsets.UTF_8);
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", saved), "1,ann,null", "2,b;ob,7");
  }

  @Test
  void laterSplitsOfAFileUseItsHeader() {
    people();
    spark.conf().set("spark.sql.files.maxPartitionBytes", "40");
    assertOnlyFreshetFollows(
        session -> sql(session, "SELECT sum(id), sum(score) FROM $t"),
        () -> lake.put("data/b.csv", "score,id" + "\n5000,1".repeat(20)),
        "21,100100");
  }

  @Test
  void evolveWidensATypeAndNeverBelowTheStoredOne() {
    people();
    evolve();
    assertOnlyFreshetFollows(
        () -> lake.put("data/b.csv", "id,name,score", "3000000000,7,100.5"),
        "1,ann,100.0",
        "3000000000,7,100.5");
    assertThat(columns(spark)).isEqualTo("struct<id:bigint,name:string,score:double>");
    lake.delete("data/b.csv");
    assertThat(columns(spark)).isEqualTo(columns(stock));
  }

  @Test
  void overwriteWhoseEventIsLateIsStillReadByName() {
    people();
    assertOnlyFreshetFollows(
        () -> lake.silently().put("data/a.csv", "score,name,id", "100,ann,2"), "2,ann,100");
  }

  @Test
  @Tag(CORE)
  void insertKeepsTheStoredColumnsAndReadsBackRight() {
    people();
    lake.put("data/a.csv", "id,age,name,score", "1,7,ann,100");
    rows(spark);
    sql("INSERT INTO $t VALUES (2, 'bob', 200)");
    assertThat(rows(spark)).containsExactly("1,ann,100,7", "2,bob,200,null");
  }

  @Test
  void followedTempViewsKeepTheirColumnsAndReadThemByName() {
    people();
    followTempViews();
    for (SparkSession session : List.of(spark, stock)) {
      session
          .read()
          .option("header", true)
          .csv(lake.url("data"))
          .createOrReplaceTempView("of_path");
      session.table(table).createOrReplaceTempView("of_table");
    }
    assertOnlyFreshetFollows(
        session -> sql(session, "SELECT name FROM of_path UNION ALL SELECT name FROM of_table"),
        () -> lake.put("data/a.csv", "id,age,name,score", "1,7,amy,100"),
        "amy",
        "amy");
  }

  @Test
  @Tag(CORE)
  void cachedTableAndViewStayCachedUnderNewColumns() {
    people();
    sql("CREATE VIEW $t_view AS SELECT name FROM $t");
    sql("CACHE TABLE $t");
    sql("CACHE TABLE $t_view");
    lake.put("data/a.csv", "id,age,name,score", "1,7,amy,100");

    assertThat(rows(spark)).containsExactly("1,amy,100,7");
    assertThat(rows(sql("TABLE $t_view"))).containsExactly("amy");
    assertThat(spark.catalog().isCached(table)).isTrue();
    assertThat(spark.catalog().isCached(table + "_view")).isTrue();
    sql("UNCACHE TABLE $t_view");
    sql("UNCACHE TABLE $t");
    assertThat(spark.sharedState().cacheManager().isEmpty()).isTrue();
  }

  @Test
  void onlyNewFilesAreReadForTheSchemaAndOnlyOnceForAllSessions() {
    IntStream.range(0, 5).forEach(i -> lake.put("data/" + i + ".csv", "id", "" + i));
    createInferred("");
    SparkSession other = newSession();
    List.of(spark, other).forEach(this::rows);
    lake.put("data/new.csv", "id,extra", "5,x");

    assertThat(filesOpenedDuring(() -> List.of(spark, other).forEach(this::columns)))
        .containsOnly("data/new.csv")
        .hasSizeLessThanOrEqualTo(3);
    assertThat(columns(other)).isEqualTo("struct<id:int,extra:string>");
  }

  @Test
  void columnOrderDependsOnPathsAndNotOnArrival() {
    people();
    lake.put("data/z.csv", "id,name,score,last", "2,,,z");
    rows(spark);
    lake.put("data/m.csv", "id,name,score,first", "3,,,m");
    assertThat(columns(spark)).endsWith("first:string,last:string>");
  }

  @Test
  void partitionedTableEvolves() {
    lake.put("data/day=1/a.csv", "id", "1");
    createInferred("");
    sql("MSCK REPAIR TABLE $t");
    assertOnlyFreshetFollows(
        () -> lake.put("data/day=1/b.csv", "city,id", "Oslo,2"), "1,null,1", "2,Oslo,1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void columnsFollowEachPartitionWhicheverIsRead(boolean inMetastore) {
    List.of(spark, stock)
        .forEach(s -> s.conf().set("spark.sql.hive.manageFilesourcePartitions", inMetastore));
    IntStream.range(0, 3).forEach(day -> lake.put("data/day=" + day + "/a.csv", "id", "1"));
    createInferred("");
    if (inMetastore) {
      sql("MSCK REPAIR TABLE $t");
    }
    Function<SparkSession, Dataset<Row>> firstDay = s -> sql(s, "SELECT * FROM $t WHERE day = 0");
    assertOnlyFreshetFollows(
        firstDay, () -> lake.put("data/day=2/b.csv", "id,city", "2,Oslo"), "1,null,0");
    lake.put("data/day=1/b.csv", "id,age", "2,7");
    assertThat(firstDay.apply(spark).columns()).containsExactly("id", "age", "city", "day");
    assertThat(rows(firstDay.apply(spark))).containsExactly("1,null,null,0");
    lake.delete("data/day=1/b.csv");
    assertThat(firstDay.apply(spark).columns()).containsExactly("id", "city", "day");
  }

  @Test
  void unwatchedPartitionCountsTowardsTheColumns() {
    lake.put("data/day=1/a.csv", "id", "1");
    createInferred("");
    Lake unwatched = Lake.in(Lake.UNWATCHED);
    unwatched.put("data/a.csv", "city,id", "Oslo,2");
    sql("ALTER TABLE $t ADD PARTITION (day = 2) LOCATION '" + unwatched.url("data") + "'");
    assertThat(rows(spark)).containsExactly("2,Oslo,2");
  }

  @Test
  @Tag(CORE)
  void smallFileIsInferredUnderTheSessionsSettingsWithNoJob() {
    people();
    spark.conf().set("spark.sql.timestampType", "TIMESTAMP_NTZ");
    rows(spark);
    lake.put("data/b.csv", "id,name,score,seen", "2,,,2027-01-02T03:04:05");
    int jobs = spark.sparkContext().dagScheduler().numTotalJobs();
    assertThat(spark.table(table).schema().apply("seen").dataType().typeName())
        .isEqualTo("timestamp_ntz");
    assertThat(spark.sparkContext().dagScheduler().numTotalJobs()).isEqualTo(jobs);
  }

  @Test
  void compressedFileIsInferredInAJobHoweverSmall() throws IOException {
    people();
    rows(spark);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream text = new GZIPOutputStream(packed)) {
      text.write("id,name,score,age\n2,,,7\n".getBytes(StandardCharsets.UTF_8));
    }
    lake.put("data/b.csv.gz", packed.toByteArray());
    int jobs = spark.sparkContext().dagScheduler().numTotalJobs();
    assertThat(spark.table(table).columns()).contains("age");
    assertThat(spark.sparkContext().dagScheduler().numTotalJobs()).isGreaterThan(jobs);
  }

  @Test
  @Tag(CORE)
  void readWithOtherOptionsLeavesTheTablesColumnsAlone() {
    IntStream.range(0, 2).forEach(day -> lake.put("data/day=" + day + "/a.csv", "id,n", "1,2"));
    createInferred("");
    sql("MSCK REPAIR TABLE $t");
    rows(spark);
    lake.put("data/day=1/b.csv", "id,n,age", "2,3,7");
    spark.read().option("sep", "|").table(table).schema();
    assertThat(spark.table(table).columns()).containsExactly("id", "n", "age", "day");
    assertThat(rows(spark)).contains("2,3,7,1");
  }

  @Test
  void newSessionListsOnlyThePartitionsThatItReads() {
    IntStream.range(0, 5).forEach(day -> lake.put("data/day=" + day + "/a.csv", "id", "1"));
    createInferred("");
    sql("MSCK REPAIR TABLE $t");
    rows(spark);
    assertThat(callsDuring(() -> rows(sql(newSession(), "SELECT * FROM $t WHERE day = 1"))))
        .filteredOn(call -> call.contains("day="))
        .containsExactly("list data/day=1");
  }

  @Test
  void fixedOptsOut() {
    people();
    sql("ALTER TABLE $t SET TBLPROPERTIES ('freshet.schema' = 'fixed')");
    assertOnlyFreshetFollows(
        () -> lake.put("data/b.csv", "id,name,score,age", "2,bob,200,7"), "1,ann,100", "2,bob,200");
  }

  @Test
  void tableDeclaredWithNamesOfItsOwnIsReadByPosition() {
    lake.put("data/a.csv", "x,y", "1,ann");
    sql(
        "CREATE TABLE $t (id INT, name STRING) USING csv OPTIONS (header true, inferSchema true)"
            + " LOCATION '$lake/data'");
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "x,y", "2,bob"), "1,ann", "2,bob");
  }

  @Test
  void tableDeclaredWithOneNameOfItsOwnOverOlderFilesIsReadByPosition() throws IOException {
    lake.put("data/a.csv", "id,First Name", "1,ann");
    Files.setLastModifiedTime(lake.local("data/a.csv"), FileTime.fromMillis(0));
    sql(
        "CREATE TABLE $t (id INT, name STRING) USING csv OPTIONS (header true, inferSchema true) LOCATION '$lake/data'");
    assertOnlyFreshetFollows(
        () -> lake.put("data/b.csv", "id,First Name", "2,bob"), "1,ann", "2,bob");
  }

  @Test
  void evolveTakesARenamedColumnForANewOne() {
    people();
    evolve();
    assertOnlyFreshetFollows(
        () -> lake.put("data/a.csv", "id,name,age", "1,ann,7"), "1,ann,null,7");
  }

  @Test
  void evolvePutsAWhollyNewHeaderUnderItsOwnNames() {
    people();
    evolve();
    assertOnlyFreshetFollows(
        () -> {
          lake.silently().put("data/a.csv", "x,y,z", "2,bob,200");
          Failable.run(
              () ->
                  Files.setLastModifiedTime(
                      lake.local("data/a.csv"), FileTime.from(Instant.now().plusSeconds(5))));
          lake.announceFiles("data/a.csv");
        },
        "null,null,null,2,bob,200");
  }

  @Test
  void declaredTypesThatFitAreKept() {
    lake.put("data/a.csv", "day,at,amount", "20270101,2027-01-01T10:00:00,12");
    sql(
        "CREATE TABLE $t (day DATE, at TIMESTAMP_NTZ, amount DECIMAL(5,0)) USING csv"
            + " OPTIONS (header true, inferSchema true, dateFormat 'yyyyMMdd') LOCATION '$lake/data'");
    assertThat(columns(spark)).isEqualTo(columns(stock));
  }

  @Test
  void evolveOptsInJson() {
    lake.put("data/a.json", "{\"id\":1,\"at\":{\"x\":1}}");
    sql(
        "CREATE TABLE $t USING json LOCATION '$lake/data' TBLPROPERTIES ('freshet.schema' = 'evolve')");
    assertOnlyFreshetFollows(
        session -> sql(session, "SELECT id, at.* FROM $t"),
        () -> lake.put("data/b.json", "{\"id\":2.5,\"at\":{\"y\":2}}"),
        "1.0,1,null",
        "2.5,null,2");
  }

  @Test
  void evolveOptsInParquet() {
    lake.put("data/a.parquet", fileOf("parquet", 1));
    sql(
        "CREATE TABLE $t USING parquet LOCATION '$lake/data' TBLPROPERTIES ('freshet.schema' = 'evolve')");
    assertOnlyFreshetFollows(
        () ->
            stock
                .sql("SELECT 'x' AS tag, 2 AS id")
                .write()
                .mode("append")
                .parquet(lake.url("data")),
        "1,null",
        "2,x");
  }
}
