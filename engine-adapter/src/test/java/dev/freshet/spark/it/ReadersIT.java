package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.Job;
import dev.freshet.spark.testing.LakeFileSystem;
import dev.freshet.spark.testing.SparkCase;
import dev.freshet.spark.testing.Topic;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every way of reading a table, and everything about a scan that must stay as it was. */
class ReadersIT extends SparkCase {
  @BeforeEach
  void oneRow() {
    lake.put("data/a.csv", "1");
    createNumbers();
  }

  private void addRow() {
    lake.put("data/b.csv", "2");
  }

  @Test
  @Tag(CORE)
  void viewOnAView() {
    sql("CREATE VIEW $t_inner AS SELECT id FROM $t");
    sql("CREATE VIEW $t_outer AS SELECT id * 10 AS id FROM $t_inner");
    assertOnlyFreshetFollows(s -> sql(s, "SELECT * FROM $t_outer"), this::addRow, "10", "20");
  }

  @Test
  void followedGlobalTempViewOfAnotherSessionsDataFrame() {
    followTempViews();
    newSession().read().csv(lake.url("data")).createOrReplaceGlobalTempView(table);
    assertOnlyFreshetFollows(s -> sql(s, "SELECT * FROM global_temp.$t"), this::addRow, "1", "2");
  }

  @Test
  @Tag(CORE)
  void selfJoinSubqueriesAndCommonTableExpression() {
    assertOnlyFreshetFollows(
        session ->
            sql(
                session,
                """
                WITH c AS (SELECT * FROM $t)
                SELECT a.id, (SELECT max(id) FROM $t) FROM c a JOIN c b ON a.id = b.id
                WHERE EXISTS (SELECT 1 FROM $t e WHERE e.id = a.id)
                  AND a.id IN (SELECT id FROM $t)"""),
        this::addRow,
        "1,2",
        "2,2");
  }

  @Test
  @Tag(CORE)
  void followedTempViewOutlivesTheRelationCache() {
    followTempViews();
    for (SparkSession session : List.of(spark, stock)) {
      session.table(table).createOrReplaceTempView("held");
      session.sessionState().catalog().invalidateAllCachedTables();
    }
    System.gc();
    assertOnlyFreshetFollows(session -> session.table("held"), this::addRow, "1", "2");
  }

  @Test
  void pathQueryIsNeverOlderThanStockWhileAnEventIsLate() {
    rows(spark);
    lake.silently().put("data/b.csv", "2");
    assertThat(rows(sql("SELECT * FROM csv.`$lake/data`"))).containsExactly("1", "2");
  }

  @Test
  void clonedSession() {
    rows(spark);
    SparkSession clone =
        Failable.get(() -> (SparkSession) spark.getClass().getMethod("cloneSession").invoke(spark));
    assertOnlyFreshetFollows(this::addRow, "1", "2");
    assertThat(rows(clone)).containsExactly("1", "2");
  }

  /** The ids that a stream finds in a job's source: 1 at once, and 3 after its file has landed. */
  static List<String> streamJoinedWhileAFileLands(Job job) {
    job.lake().put("stream/1.csv", "1");
    DataStreamWriter<Row> writer =
        job.session()
            .readStream()
            .schema("id INT")
            .csv(job.lake().url("stream"))
            .join(job.read(), "id")
            .writeStream()
            .format("memory")
            .queryName("joined");
    StreamingQuery stream = Failable.get(writer::start);
    stream.processAllAvailable();
    job.landAndBeRead(3);
    job.lake().put("stream/2.csv", "3");
    stream.processAllAvailable();
    Failable.run(stream::stop);
    return rows(job.session().table("joined"));
  }

  @Test
  void outputOfAFileStream() throws Exception {
    lake.put("stream/1.csv", "1");
    StreamingQuery stream =
        stock
            .readStream()
            .schema("id INT")
            .csv(lake.url("stream"))
            .writeStream()
            .option("checkpointLocation", lake.mounted("checkpoint"))
            .start(lake.mounted("sink"));
    stream.processAllAvailable();
    sql("CREATE TABLE $t_sink USING parquet LOCATION '" + lake.mounted("sink") + "'");
    followTempViews();
    for (SparkSession session : List.of(spark, stock)) {
      session.read().parquet(lake.mounted("sink")).createOrReplaceTempView("sink");
    }
    assertOnlyFreshetFollows(
        session -> sql(session, "SELECT id FROM sink JOIN $t_sink USING (id)"),
        () -> {
          lake.put("stream/2.csv", "2");
          stream.processAllAvailable();
          lake.announceTree("sink");
        },
        "1",
        "2");
    stream.stop();
  }

  @Test
  void runningQueryKeepsTheFilesThatItStartedWith() {
    rows(spark);
    lake.put("data/b.csv", "2");
    LakeFileSystem.interceptor =
        call -> {
          LakeFileSystem.interceptor = next -> {};
          lake.put("data/c.csv", "3");
        };
    assertThat(rows(sql("SELECT count(*), (SELECT count(*) FROM $t) FROM $t")).get(0))
        .isIn("2,2", "3,3");
    assertThat(rows(spark)).containsExactly("1", "2", "3");
  }

  @Test
  @Tag(CORE)
  void pushdownPruningAndStatisticsSurviveARepair() {
    lake.put("wide/day=1/a.csv", "1,ann");
    sql("CREATE TABLE $t_wide (id INT, name STRING) USING csv LOCATION '$lake/wide'");
    spark.conf().set("spark.sql.hive.manageFilesourcePartitions", "false");
    rows(sql("TABLE $t_wide"));
    lake.put("wide/day=2/a.csv", "20,bob");
    Dataset<Row> wide = sql("TABLE $t_wide");
    Dataset<Row> query = wide.where("day = 2 AND id > 10").select("id");

    assertThat(filesOpenedDuring(query::collectAsList)).containsExactly("wide/day=2/a.csv");
    assertThat(query.queryExecution().executedPlan().toString())
        .contains("GreaterThan(id,10)", "ReadSchema: struct<id:int>")
        .containsPattern("Freshet: live, 1 changed file, 1 storage call, \\d+ ms");
    assertThat(wide.select("*").queryExecution().optimizedPlan().stats().sizeInBytes().toLong())
        .isEqualTo(13);
    assertThat(rows(wide.select("_metadata.file_size"))).containsExactly("6", "7");
  }

  @Test
  void twoReadsOfOnePathShareAnExchange() {
    spark.conf().set("spark.sql.adaptive.enabled", "false");
    Supplier<Dataset<Row>> counts = () -> spark.read().csv(lake.url("data")).groupBy("_c0").count();
    assertThat(counts.get().union(counts.get()).queryExecution().executedPlan().toString())
        .contains("ReusedExchange");
  }

  @Test
  void bucketedJoinStillNeedsNoShuffle() {
    sql(
        "CREATE TABLE $t_b USING parquet CLUSTERED BY (id) INTO 2 BUCKETS LOCATION '$lake/b'"
            + " AS SELECT id FROM range(10)");
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    Dataset<Row> join = sql("SELECT * FROM $t_b a JOIN $t_b b USING (id)");
    assertThat(join.collectAsList()).hasSize(10);
    assertThat(join.queryExecution().executedPlan().toString())
        .contains("Freshet: live")
        .doesNotContain("Exchange");
  }

  @Test
  @Tag(CORE)
  void sparksOwnKafkaConnectorWorksBesideTheAdapter() {
    assertOnlyFreshetFollows(this::addRow, "1", "2");
    Dataset<Row> records =
        spark
            .read()
            .format("kafka")
            .option("kafka.bootstrap.servers", Engine.topic().servers())
            .option("subscribe", Topic.NAME)
            .load();
    assertThat(records.where("string(value) LIKE '%/" + table + "\"%'").count()).isEqualTo(2);
    assertThatThrownBy(() -> Class.forName("dev.freshet.client.Journal"))
        .as("only the shaded jar is under test")
        .isInstanceOf(ClassNotFoundException.class);
  }
}
