package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.spark.testing.LakeFileSystem;
import dev.freshet.spark.testing.SparkCase;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What one session does, the others see at once. No event is sent in these tests. */
class SessionsIT extends SparkCase {
  private SparkSession writer;

  @BeforeEach
  void oneRow() {
    lake = lake.silently();
    lake.put("data/a.csv", "1");
    createNumbers();
    writer = newSession();
  }

  @Test
  @Tag(CORE)
  void insertAsTheWritersFirstStatement() {
    assertOnlyFreshetFollows(() -> sql(writer, "INSERT INTO $t VALUES (2)"), "1", "2");
    assertThat(callsDuring(() -> IntStream.range(0, 10).forEach(i -> rows(spark)))).isEmpty();
  }

  @Test
  void insertOverwrite() {
    assertOnlyFreshetFollows(() -> sql(writer, "INSERT OVERWRITE $t VALUES (2)"), "2");
  }

  @Test
  void overwritingWhatIsBeingReadIsRefusedAsBefore() {
    Function<SparkSession, List<String>> overwrite =
        session ->
            outcome(
                () ->
                    sql(
                        session,
                        "INSERT OVERWRITE DIRECTORY '$lake/data' USING csv SELECT * FROM $t"));
    assertThat(overwrite.apply(spark))
        .isEqualTo(overwrite.apply(stock))
        .contains("AnalysisException");
  }

  @Test
  @Tag(CORE)
  void writeByPath() {
    assertOnlyFreshetFollows(
        () -> writer.range(2, 3).write().mode("append").csv(lake.url("data")), "1", "2");
  }

  @Test
  void queryDuringAWriteDoesNotHideItsEnd() {
    LakeFileSystem.interceptor =
        call -> {
          if (call.contains("_temporary")) {
            LakeFileSystem.interceptor = next -> {};
            CompletableFuture.runAsync(() -> rows(spark)).join();
          }
        };
    assertOnlyFreshetFollows(() -> sql(writer, "INSERT INTO $t VALUES (2)"), "1", "2");
  }

  @Test
  @Tag(CORE)
  void addColumns() {
    assertOnlyFreshetFollows(() -> sql(writer, "ALTER TABLE $t ADD COLUMNS (n INT)"), "1,null");
  }

  @Test
  @Tag(CORE)
  void setLocationMovesReadsAndWrites() {
    lake.put("moved/a.csv", "5");
    SparkSession inserter = newSession();
    rows(inserter);
    assertOnlyFreshetFollows(() -> sql(writer, "ALTER TABLE $t SET LOCATION '$lake/moved'"), "5");
    sql(inserter, "INSERT INTO $t VALUES (6)");
    assertThat(rows(spark)).containsExactly("5", "6");
    assertThat(lake.files("data")).containsExactly("data/a.csv");
  }

  @Test
  void dropAndCreate() {
    lake.put("new/a.json", "{\"name\":\"ann\"}");
    assertOnlyFreshetFollows(
        () -> {
          sql(writer, "DROP TABLE $t");
          sql(writer, "CREATE TABLE $t USING json LOCATION '$lake/new'");
        },
        "ann");
  }

  @Test
  @Tag(CORE)
  void manualRefreshGoesToStorageAndHealsTheOtherSessions() {
    List.of(spark, writer).forEach(this::rows);
    lake.put("data/b.csv", "2");
    assertThat(rows(spark)).containsExactly("1");
    sql("REFRESH TABLE $t");
    assertThat(rows(spark)).isEqualTo(rows(writer)).containsExactly("1", "2");
  }

  @Test
  void sessionsThatHaveGoneAreForgotten() {
    List<WeakReference<SparkSession>> gone =
        IntStream.range(0, 10)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(this::queryOnce, work -> new Thread(work).start())
                        .join())
            .toList();
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              System.gc();
              // Spark's own threads hold on to the last few.
              return gone.stream().filter(session -> session.get() == null).count() >= 6;
            });
  }

  private WeakReference<SparkSession> queryOnce() {
    SparkSession session = newSession();
    assertThat(rows(session)).containsExactly("1");
    return new WeakReference<>(session);
  }
}
