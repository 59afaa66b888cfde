package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.SparkCase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.metrics.source.HiveCatalogMetrics;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive-format tables on a real Hive metastore, embedded with Derby. */
class WithHiveIT extends SparkCase {
  @Override
  protected Map<String, String> application() {
    return settings("metastore");
  }

  static Map<String, String> settings(String database) {
    return Map.of(
        "spark.sql.catalogImplementation",
        "hive",
        "spark.hadoop.javax.jdo.option.ConnectionURL",
        "jdbc:derby:memory:" + database + ";create=true",
        "spark.hadoop.hive.exec.scratchdir",
        Engine.lakeHome().resolveSibling("hive").toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void tableThatSparkReadsNatively(String format) {
    byte[] more = fileOf(format, 2);
    lake.put("data/a", fileOf(format, 1));
    sql("CREATE EXTERNAL TABLE $t (id INT) STORED AS " + format + " LOCATION '$lake/data'");
    assertOnlyFreshetFollows(() -> lake.put("data/b", more), "1", "2");
    assertThat(callsDuring(() -> rows(spark))).isEmpty();
  }

  @Test
  void partitionedParquet() {
    byte[] more = fileOf("parquet", 2);
    lake.put("data/day=1/a", fileOf("parquet", 1));
    sql(
        "CREATE EXTERNAL TABLE $t (id INT) PARTITIONED BY (day INT) STORED AS parquet"
            + " LOCATION '$lake/data' TBLPROPERTIES ('discover.partitions' = 'true')");
    sql("ALTER TABLE $t ADD PARTITION (day = 1)");
    assertOnlyFreshetFollows(
        () -> List.of(1, 2).forEach(day -> lake.put("data/day=" + day + "/b", more)),
        "1,1",
        "2,1",
        "2,2");
  }

  @Test
  void dataFrameThatIsCachedTwiceIsJudgedByItsSecondFill() {
    lake.put("data/a", "1");
    sql("CREATE EXTERNAL TABLE $t (id INT) STORED AS textfile LOCATION '$lake/data'");
    SparkSession without = Engine.separateStock(spark);
    List<Dataset<Row>> held = List.of(spark.table(table), without.table(table));
    held.forEach(data -> data.cache().count());
    lake.put("data/b", "2");
    held.forEach(data -> data.unpersist(true).cache().count());
    lake.delete("data/b");
    assertThat(rows(without)).containsExactly("1", "2");
    assertThat(rows(spark)).containsExactly("1");
  }

  @Test
  void cachedTableThatHivesOwnReaderReads() {
    lake.put("data/day=1/a.txt", "1");
    sql(
        "CREATE EXTERNAL TABLE $t (id INT) PARTITIONED BY (day INT) STORED AS textfile"
            + " LOCATION '$lake/data'");
    sql("ALTER TABLE $t ADD PARTITION (day = 1)");
    assertOnlyFreshetsCacheFollows(
        Engine.separateStock(spark), () -> lake.put("data/day=1/b.txt", "2"), "1,1", "2,1");
    assertThat(filesOpenedDuring(() -> rows(spark))).isEmpty();
    sql("UNCACHE TABLE $t");
    assertThat(spark.sharedState().cacheManager().isEmpty()).isTrue();
  }

  @Test
  void insertFetchesNoMorePartitionsThanInStockSpark() {
    sql("CREATE TABLE $t (id INT, day INT) USING csv PARTITIONED BY (day) LOCATION '$lake/data'");
    sql("ALTER TABLE $t ADD PARTITION (day = 1) PARTITION (day = 2) PARTITION (day = 3)");
    List<Long> fetched = new ArrayList<>();
    for (SparkSession session : List.of(Engine.separateStock(spark), stock, spark)) {
      long before = HiveCatalogMetrics.METRIC_PARTITIONS_FETCHED().getCount();
      sql(session, "INSERT INTO $t PARTITION (day = 1) VALUES (1)");
      fetched.add(HiveCatalogMetrics.METRIC_PARTITIONS_FETCHED().getCount() - before);
    }
    assertThat(fetched).containsOnly(1L);
  }

  @Test
  void ddlThatThisDriverDidNotRunShowsAtOnce() {
    lake.put("data/a.csv", "1,ann");
    createNumbers();
    assertOnlyFreshetFollows(
        () ->
            spark
                .sharedState()
                .externalCatalog()
                .unwrapped()
                .alterTableDataSchema("default", table, StructType.fromDDL("id INT, name STRING")),
        "1,ann");
    rows(spark);
    assertThat(callsDuring(() -> rows(spark))).isEmpty();
  }

  @Test
  void inferredTableEvolvesAndTheMetastoreIsNotWritten() {
    lake.put("data/a.csv", "id", "1");
    sql("CREATE TABLE $t USING csv OPTIONS (header true, inferSchema true) LOCATION '$lake/data'");
    assertOnlyFreshetFollows(() -> lake.put("data/a.csv", "name,id", "ann,1"), "1,ann");
    assertThat(rows(sql(stock, "SHOW COLUMNS IN $t"))).containsExactly("id");
  }
}
