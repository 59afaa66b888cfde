package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.LakeFileSystem;
import dev.freshet.spark.testing.SparkCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CachedDataIT extends SparkCase {
  @BeforeEach
  void oneRow() {
    lake.put("data/a.csv", "1");
    createNumbers();
  }

  private static boolean readsCache(Dataset<Row> data) {
    return data.select("*").queryExecution().executedPlan().toString().contains("InMemoryRelation");
  }

  @Test
  @Tag(CORE)
  void cachedTableFollowsInEverySessionAndStaysCached() {
    SparkSession separate =
        separateStock(
            session -> {
              sql(session, "CREATE TABLE $t (id INT) USING csv LOCATION '$lake/data'");
              sql(session, "CACHE TABLE $t");
            });
    sql("CACHE TABLE $t");
    lake.put("data/b.csv", "2");

    assertThat(rows(separate)).containsExactly("1");
    assertThat(rows(newSession())).containsExactly("1", "2");
    assertThat(spark.catalog().isCached(table)).isTrue();
    assertThat(filesOpenedDuring(() -> assertThat(rows(spark)).containsExactly("1", "2")))
        .isEmpty();
    sql("UNCACHE TABLE $t");
    assertThat(spark.sharedState().cacheManager().isEmpty()).isTrue();
  }

  @Test
  void burstOfChangesCostsOneLazyRefill() {
    sql("CACHE TABLE $t");
    assertThat(
            filesOpenedDuring(
                () -> IntStream.range(2, 5).forEach(i -> lake.put("data/" + i, "" + i))))
        .isEmpty();
    assertThat(filesOpenedDuring(() -> List.of(spark, newSession(), spark).forEach(this::rows)))
        .containsExactlyInAnyOrder("data/a.csv", "data/2", "data/3", "data/4");
  }

  @Test
  void overwriteAtTheSameLengthInTheSameSecond() throws IOException {
    var written = Files.getLastModifiedTime(lake.local("data/a.csv"));
    sql("CACHE TABLE $t");
    lake.silently().put("data/a.csv", "7");
    Files.setLastModifiedTime(lake.local("data/a.csv"), FileTime.fromMillis(written.toMillis()));
    assertThat(rows(spark)).containsExactly("1");
    lake.announceFiles("data/a.csv");
    assertThat(rows(spark)).containsExactly("7");
  }

  @Test
  void repeatedEventKeepsTheData() {
    sql("CACHE TABLE $t");
    lake.announceFiles("data/a.csv");
    lake.announceTree("data");
    assertThat(filesOpenedDuring(() -> assertThat(rows(spark)).containsExactly("1"))).isEmpty();
  }

  @Test
  @Tag(CORE)
  void cachedDataFrameAndWhatIsCachedOnTopOfIt() {
    Dataset<Row> base = spark.read().schema("id INT").csv(lake.url("data")).cache();
    Dataset<Row> sum = base.groupBy().sum("id").cache();
    assertThat(rows(sum)).containsExactly("1");
    lake.put("data/b.csv", "2");

    assertThat(rows(sum)).containsExactly("3");
    assertThat(
            filesOpenedDuring(
                () -> assertThat(rows(base.join(base, "id"))).containsExactly("1", "2")))
        .isEmpty();
    assertThat(readsCache(sum) && readsCache(base)).isTrue();
    lake.delete("data/a.csv");
    assertThat(rows(base)).containsExactly("2");
    assertThat(rows(sum)).containsExactly("2");
  }

  @Test
  void changeBetweenCacheAndItsFirstAction() {
    Dataset<Row> cached = spark.table(table).where("id > 0").cache();
    lake.put("data/b.csv", "2");
    assertThat(cached.collectAsList()).hasSize(2);
  }

  @Test
  void cachedQueryThatReadsTheTableOnlyInASubquery() {
    sql("CACHE TABLE $t_max AS SELECT (SELECT max(id) FROM $t) AS top");
    lake.put("data/b.csv", "2");
    assertThat(rows(sql("SELECT (SELECT top FROM $t_max)"))).containsExactly("2");
  }

  @Test
  void dataCachedByASessionWithFreshetOff() {
    sql(stock, "CACHE TABLE $t");
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "2"), "1", "2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(CORE)
  void cachingInOrderToOverwriteTheSourceLosesNothing(boolean plannedInBetween) {
    Dataset<Row> cached = spark.read().csv(lake.url("data")).cache();
    cached.count();
    lake.put("data/b.csv", "2");
    if (plannedInBetween) {
      cached.select("*").inputFiles();
    }
    // Another query comes once the overwrite has deleted the files, and hears of that.
    LakeFileSystem.interceptor =
        call -> {
          if (!Files.exists(lake.local("data/a.csv"))) {
            LakeFileSystem.interceptor = next -> {};
            lake.announceTree("data");
            CompletableFuture.runAsync(() -> rows(cached)).join();
          }
        };
    cached.write().mode("overwrite").csv(lake.url("data"));
    assertThat(rows(stock.read().csv(lake.url("data")))).containsExactly("1", "2");
  }

  @Test
  void rootsInsideAndOutsideAzure() {
    lake.put("local/a.csv", "5");
    Dataset<Row> both = spark.read().csv(lake.url("data"), lake.local("local").toString()).cache();
    both.count();
    assertThat(filesOpenedDuring(both::count)).isEmpty();
    lake.put("data/b.csv", "2");
    assertThat(rows(both)).containsExactly("1", "2", "5");
  }

  @Test
  void localCheckpointIsASnapshot() {
    Dataset<Row> snapshot = spark.table(table).localCheckpoint();
    lake.put("data/b.csv", "2");
    assertThat(rows(snapshot)).containsExactly("1");
  }

  @Test
  void storageThatFailsDuringTheCheckCostsNeitherTheQueryNorTheCache() {
    sql("CACHE TABLE $t");
    lake.put("data/b.csv", "2");
    AtomicInteger failures = new AtomicInteger(2);
    LakeFileSystem.interceptor =
        call -> {
          if (failures.getAndDecrement() > 0) {
            throw new IOException("503 Server Busy");
          }
        };
    assertThat(rows(spark)).containsExactly("1", "2");
    assertThat(readsCache(spark.table(table))).isTrue();
  }
}
