package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.LakeFileSystem;
import dev.freshet.spark.testing.LogLines;
import dev.freshet.spark.testing.SparkCase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people really save them, under a table with header and inferSchema. "/" ends a line. */
class UntidyFilesIT extends SparkCase {
  private static String[] lines(String text) {
    return text.split("/", -1);
  }

  private void create(String columns, String options, String oldFile) {
    lake.putOld("data/day=1/old.csv", lines(oldFile));
    sql(
        "CREATE TABLE $t %s USING csv OPTIONS (header true, inferSchema true%s) %s LOCATION '$lake/data'"
            .formatted(
                columns.isEmpty() ? "" : "(" + columns + ", day INT)",
                options,
                columns.isEmpty() ? "" : "PARTITIONED BY (day)"));
    sql("ALTER TABLE $t ADD IF NOT EXISTS PARTITION (day = 1) PARTITION (day = 2)");
  }

  private String columns() {
    return spark.table(table).drop("day").schema().catalogString().replaceAll("^struct<|>$", "");
  }

  /** The table keeps its columns, and gives the rows that stock Spark gives. */
  @ParameterizedTest
  @Tag(CORE)
  @CsvSource(
      delimiter = '|',
      value = {
        "''| price/10.5/9.5| price/NA| max(price), count_if(price > 10)| 10.5,1",
        "amount INT| amount/100/9| amount/-| max(amount)| 100",
        "''| on,id/2024-01-03,123456789012| on,id/3.1.2024,1.23457E+18| max(on), max(id)"
            + "| 2024-01-03,123456789012",
        "''| id,v/1,9/id,v/2,10| id,v| sum(v)| 19",
        "''| id,amount/1,5| id,amt/2,7| sum(amount)| 12",
        "''| phone,age/11,30| phone,age,phone/21,40,22| sort_array(collect_list(phone))[1]| 21",
        "''| phone,age,phone/11,30,12| phone,age,phone/21,40,22| sum(phone0), sum(phone2)| 32,34",
        "''| id,v/1,9| id,v,/2,10,| sum(v)| 19",
        "''| id,v/1,9| 2,10/3,11| sum(v)| 20",
        "''| id,v/1,9| 2,10,x/3,11,y| sum(v)| 20",
        "id INT, a INT, b INT| id,phone,phone/1,11,12| id,phone,phone/2,21,22| sum(a), sum(b)| 32,34",
        "a INT, b INT| x,y/1,9| x,y/2,10| sum(a), sum(b)| 3,19"
      })
  void storedColumnsNeverChange(
      String declared, String oldFile, String newFile, String select, String expected) {
    create(declared, "", oldFile);
    String before = columns();
    lake.put("data/day=2/new.csv", lines(newFile));
    String query = "SELECT " + select + " FROM $t";
    assertThat(rows(sql(query))).containsExactly(expected).isEqualTo(rows(sql(stock, query)));
    assertThat(columns()).isEqualTo(before);
  }

  @Test
  void declaredNamesOutliveTheLastOldFile() {
    create("a INT, b STRING", "", "x,y/1,ann");
    assertOnlyFreshetFollows(
        () -> lake.put("data/day=1/old.csv", "x,y", "2,bob", "3,cy", "4,di"),
        "2,bob,1",
        "3,cy,1",
        "4,di,1");
  }

  @Test
  void filesOlderThanTheTableAreReadAsInStockSparkAndNeverOpenedForColumns() {
    lake.putOld("data/day=1/other.csv", "name,id,age", "bob,2,7");
    lake.putOld("data/day=1/title.csv", "Report", "3");
    create("id STRING, name STRING", "", "id,name/1,ann");
    assertThat(filesOpenedDuring(this::columns)).isEmpty();
    assertThat(rows(spark)).isEqualTo(rows(stock)).contains("bob,2,1");
  }

  @Test
  void oldFileThatIsOverwrittenAheadOfItsEventIsReadByName() {
    create("", "", "id,name/1,ann");
    assertOnlyFreshetFollows(
        () -> lake.silently().put("data/day=1/old.csv", "name,id", "bob,2"), "2,bob,1");
  }

  @Test
  void enforceSchemaFalseKeepsItsError() {
    create("", ", enforceSchema false", "id,v/1,9");
    lake.put("data/day=2/new.csv", "v,id", "10,2");
    for (SparkSession session : List.of(spark, stock)) {
      assertThatThrownBy(() -> rows(session)).hasStackTraceContaining("does not conform");
    }
  }

  @Test
  void valueThatDoesNotFitIsTreatedUnderTheTablesMode() {
    create("", ", mode 'DROPMALFORMED'", "id,v/1,9");
    lake.put("data/day=2/new.csv", "id,v", "2,-", "3,10");
    assertThat(rows(spark)).isEqualTo(rows(stock)).containsExactly("1,9,1", "3,10,2");
  }

  @Test
  void newColumnIsTypedFromEveryFileThatHasItAndOnlyThoseAreReadInFull() {
    create("", "", "id,amount/1,5");
    lake.put("data/day=2/plain.csv", "id,amount", "2,6");
    lake.put("data/day=2/one.csv", "id,amount,tax", "3,7,1", "id,amount,tax");
    assertThat(filesOpenedDuring(this::columns)).containsOnlyOnce("data/day=2/plain.csv");
    assertThat(columns()).isEqualTo("id:int,amount:int,tax:int");
    lake.put("data/day=1/two.csv", "id,tax", "4,1.5");
    assertThat(columns()).isEqualTo("id:int,amount:int,tax:double");
    assertThat(rows(sql("SELECT sum(amount), sum(tax) FROM $t"))).containsExactly("18,2.5");
  }

  @Test
  void laterFileDoesNotChangeHowAnEarlierOneIsRead() throws IOException {
    create("", "", "id,amount/1,5");
    lake.put("data/day=1/renamed.csv", "id,amt", "2,7");
    lake.silently().put("data/day=2/wider.csv", "id,region,amt", "3,4,9");
    Files.setLastModifiedTime(
        lake.local("data/day=2/wider.csv"), FileTime.from(Instant.now().plusSeconds(5)));
    lake.announceFiles("data/day=2/wider.csv");
    String query = "SELECT sum(amount) FROM $t WHERE day = 1";
    assertThat(columns()).contains("amt");
    assertThat(rows(sql(query))).containsExactly("12").isEqualTo(rows(sql(stock, query)));
  }

  @Test
  void trailingCommaInTheHeaderAloneDropsNoRow() {
    create("", ", multiLine true, mode 'DROPMALFORMED'", "id,v/1,9");
    lake.put("data/day=2/new.csv", "id,v,", "2,10");
    assertThat(rows(spark)).isEqualTo(rows(stock)).containsExactly("1,9,1", "2,10,2");
  }

  @Test
  void sparksOwnMetadataColumnIsNotHidden() {
    create("", "", "id/1");
    lake.put("data/day=2/new.csv", "id,_metadata", "2,x");
    assertThat(rows(sql("SELECT _metadata.file_name FROM $t")))
        .containsExactly("new.csv", "old.csv");
  }

  @Test
  void describeKeepsDeclaredLengths() {
    create("name VARCHAR(10)", "", "name/ann");
    lake.put("data/day=2/new.csv", "name,age", "bob,7");
    assertThat(rows(sql("DESCRIBE $t"))).contains("name,varchar(10),null", "age,int,null");
  }

  @Test
  void headerReadThatIsInterruptedIsMadeAgain() {
    create("", "", "id/1");
    lake.put("data/day=2/new.csv", "id,age", "2,7");
    LakeFileSystem.interceptor =
        call -> {
          if (call.endsWith("new.csv")) {
            LakeFileSystem.interceptor = next -> {};
            throw new IOException(new InterruptedException());
          }
        };
    columns();
    assertThat(columns()).isEqualTo("id:int,age:int");
  }

  @Test
  void fileThatAsksItsCodecForTooMuchMemoryHarmsNoOtherPartition() {
    create("", "", "id,v/1,9");
    lake.put("data/day=1/new.csv", "v,id", "10,2");
    lake.put("data/day=2/bad.csv.lz4", new byte[] {0, 0, 0, 9, 127, -1, -1, -1, 1, 2, 3});
    assertThat(rows(sql("SELECT * FROM $t WHERE day = 1"))).containsExactly("1,9,1", "2,10,1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void forbiddenPartitionHidesNoOther(boolean excluded) {
    create("", "", "id,v/1,9");
    sql("ALTER TABLE $t SET TBLPROPERTIES ('discover.partitions' = 'true')");
    lake.put("data/day=2/secret.csv", "id,v", "2,0");
    lake.put("data/day=3/new.csv", "city,v,id", "Oslo,10,3");
    if (excluded) {
      spark.conf().set("spark.freshet.exclude", lake.url("data/day=2"));
    }
    LakeFileSystem.interceptor =
        call -> {
          if (call.startsWith("list") && call.endsWith("day=2")) {
            throw new java.nio.file.AccessDeniedException(call);
          }
        };
    assertThat(rows(sql("SELECT id, v, day FROM $t WHERE day IN (1, 3)")))
        .containsExactly("1,9,1", "3,10,3");
  }

  @Test
  void withoutEventsAViewOfAnAddedColumnLearnsItsType() {
    lake = Lake.in(Lake.UNWATCHED);
    create("", "", "id/1");
    lake.put("data/day=1/new.csv", "id,extra", "2,1");
    assertThat(rows(sql("SELECT max(extra) AS extra FROM $t WHERE day = 2")))
        .containsExactly("null");
    sql("CREATE VIEW $t_view AS SELECT id, double(extra) AS extra FROM $t");
    lake.put("data/day=2/new.csv", "id,extra", "3,1.5");
    assertThat(rows(sql("SELECT sum(extra) FROM $t_view"))).containsExactly("2.5");
  }

  @Test
  void mergeSchemaLeavesOutAColumnOfTwoTypes() {
    lake.put("data/a", fileOf("parquet", 1));
    sql("CREATE TABLE $t USING parquet OPTIONS (mergeSchema true) LOCATION '$lake/data'");
    for (String row : List.of("2 id, 'x' tag", "3 id, 7 tag")) {
      sql(stock, "SELECT " + row).write().mode("append").parquet(lake.url("data"));
    }
    assertThat(rows(spark)).isEqualTo(rows(stock)).containsExactly("1", "2", "3");
  }

  @Test
  void fileReadByPositionIsLoggedOnceAndShown() {
    create("", "", "id,amount/1,5");
    lake.put("data/day=2/new.csv", "id,amt", "2,7");
    try (LogLines log = new LogLines()) {
      List.of(spark, newSession(), spark).forEach(this::rows);
      assertThat(log.lines()).singleElement().asString().contains("day=2/new.csv", "by position");
    }
    assertThat(status("reason")).contains(lake.url("data/day=2/new.csv") + " is read by position");
  }

  @ParameterizedTest
  @Tag(CORE)
  @CsvSource(
      delimiter = '|',
      value = {
        "id;name;age/2;bob;7| id;name;age| separator seems to be ';'",
        "Sales in March,,/id,name,age/2,bob,7| Sales in March| title row",
        "sep=;/id;name;age| sep=;| sep= line",
        "{\"files\": 3}| {\"files\": 3}| another format"
      })
  void strayFileFailsOnlyTheQueriesThatReadIt(String content, String start, String cause) {
    create("", "", "id,name,age/1,ann,6");
    lake.put("data/day=2/stray", lines(content));
    lake.put("data/day=2/tidy", "id,name,age", "3,cy,8");
    assertThat(rows(sql("SELECT * FROM $t WHERE day = 1"))).containsExactly("1,ann,6,1");
    assertThatThrownBy(() -> rows(spark))
        .rootCause()
        .hasMessageContainingAll(lake.url("data/day=2/stray"), start, cause);
    assertThat(status("reason")).contains("day=2/stray has no header");
    spark.conf().set("spark.sql.files.ignoreCorruptFiles", "true");
    assertThat(rows(spark)).containsExactly("1,ann,6,1", "3,cy,8,2");
  }

  @Test
  void monstersInAnotherPartitionHaveNoEffectAndAreReadOnce() throws IOException {
    create("", "", "id,v/1,9");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream text = new GZIPOutputStream(packed)) {
      text.write("id,v,extra\n".getBytes(StandardCharsets.UTF_8));
      new Random(1)
          .ints(50_000)
          .forEach(i -> Failable.run(() -> text.write((i + "\n").getBytes())));
    }
    lake.put("data/day=2/cut.csv.gz", Arrays.copyOf(packed.toByteArray(), packed.size() / 2));
    lake.put(
        "data/day=2/wide.csv",
        IntStream.range(0, 20_000)
            .mapToObj(i -> "c" + i)
            .collect(Collectors.joining(",", "id,v,", "")));
    // The file is sparse, so its 2 GB of one line take no room, and would not fit in the heap.
    try (RandomAccessFile line =
        new RandomAccessFile(lake.local("data/day=2/line.csv").toFile(), "rw")) {
      line.setLength(2L << 30);
    }
    lake.announceFiles("data/day=2/line.csv");
    Supplier<List<String>> firstDay = () -> rows(sql("SELECT * FROM $t WHERE day = 1"));
    assertThat(firstDay.get()).containsExactly("1,9,1");
    assertThat(filesOpenedDuring(firstDay::get)).containsExactly("data/day=1/old.csv");
    lake.put("data/day=2/cut.csv.gz", new byte[0]);
    lake.put("data/day=2/mended.csv", "id,v,extra", "2,10,x");
    assertThat(firstDay.get()).containsExactly("1,9,null,1");
    lake.delete("data/day=2/line.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {Lake.WATCHED, Lake.UNWATCHED})
  void partitionThatMayNotBeListedHarmsNoQueryThatPrunesIt(String container) {
    lake = Lake.in(container);
    create("", "", "id,v/1,9");
    lake.put("data/day=1/new.csv", "city,id,v", "Oslo,2,10");
    LakeFileSystem.interceptor =
        call -> {
          if (call.endsWith("day=2")) {
            throw new java.nio.file.AccessDeniedException(call);
          }
        };
    Supplier<List<String>> firstDay = () -> rows(spark.table(table).where("day = 1"));
    assertThat(firstDay.get()).containsExactly("1,9,null,1", "2,10,Oslo,1");
    assertThat(callsDuring(firstDay::get)).doesNotContain("list data/day=2");
    assertThatThrownBy(() -> rows(spark)).hasStackTraceContaining("AccessDenied");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withoutEventsColumnsAreLearntFromWhatQueriesRead(boolean inMetastore) {
    lake = Lake.in(Lake.FLAKY).silently();
    spark.conf().set("spark.sql.hive.manageFilesourcePartitions", inMetastore);
    List.of(1, 2, 3).forEach(day -> lake.put("data/day=" + day + "/a.csv", "id", "1"));
    sql("CREATE TABLE $t USING csv OPTIONS (header true, inferSchema true) LOCATION '$lake/data'");
    if (inMetastore) {
      sql("MSCK REPAIR TABLE $t");
    }
    rows(spark);
    Engine.topic().setHealthy(Lake.FLAKY, false);
    lake.put("data/day=1/b.csv", "id,one", "2,x");
    lake.put("data/day=2/b.csv", "id,two", "2,y");
    Supplier<Dataset<Row>> firstDay = () -> sql("SELECT * FROM $t x WHERE x.day = '1'");

    assertThat(callsDuring(() -> assertThat(rows(firstDay.get())).contains("2,x,1")))
        .filteredOn(call -> call.contains("day="))
        .containsOnly("list data/day=1");
    assertThat(rows(sql("SELECT two FROM $t WHERE day = 1"))).containsOnly("null");

    lake.put("data/day=3/b.csv", "id,three", "2,z");
    assertThat(firstDay.get().columns()).doesNotContain("three");
    spark.conf().set("spark.freshet.maxAge", "1ms");
    assertThat(firstDay.get().columns()).contains("three");
  }

  @Test
  @Tag(CORE)
  void listColumnsAgreesWithDescribe() throws AnalysisException {
    create("", "", "id/1");
    lake.put("data/day=2/new.csv", "id,age", "2,7");
    assertThat(rows(spark.catalog().listColumns(table).select("name", "dataType", "isPartition")))
        .containsExactly("age,int,false", "day,int,true", "id,int,false");
    assertThat(rows(sql("DESCRIBE $t"))).contains("age,int,null");
    assertThat(stock.catalog().listColumns(table).count()).isEqualTo(2);
    lake.put("data/day=2/newer.csv", "id", "3");
    assertThat(callsDuring(() -> spark.catalog().tableExists(table))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void mergeSchemaAddsColumns(String format) {
    lake.put("data/a", fileOf(format, 1));
    sql("CREATE TABLE $t USING " + format + " OPTIONS (mergeSchema true) LOCATION '$lake/data'");
    assertOnlyFreshetFollows(
        () ->
            sql(stock, "SELECT 'x' tag, 2 id")
                .write()
                .mode("append")
                .format(format)
                .save(lake.url("data")),
        "1,null",
        "2,x");
  }
}
