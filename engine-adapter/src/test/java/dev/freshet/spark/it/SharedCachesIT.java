package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.spark.testing.Job;
import dev.freshet.spark.testing.JobCase;
import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.UDFRegistration;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, DataFrames and sessions that meet in one cache entry or one index. */
@Tag(SparkCase.CORE)
class SharedCachesIT extends JobCase {
  private static final List<String> FIRST_TWO = List.of("1", "2");

  private static Job neighbour(Job job) {
    return new Job(job.session().newSession(), job.lake(), job.source());
  }

  private static List<String> all(Job job, String name) {
    return rows(job.sql("SELECT id FROM " + name));
  }

  @Test
  void batchesOfOnePlan_allKeepTheirRows() {
    assertBothGive(
        Job.Reading.TABLE,
        job -> {
          job.sql("SELECT id FROM $t").cache().count();
          job.sql("CACHE TABLE first AS select id from $t");
          job.sql("CREATE TEMP VIEW second AS SELECT id FROM $t");
          job.sql("CACHE TABLE second");
          job.sql("CREATE TEMP VIEW third AS SELECT id FROM $t");
          job.session().catalog().cacheTable("third");
          job.archive();
          return List.of(all(job, "first"), all(job, "second"), all(job, "third"));
        },
        List.of(FIRST_TWO, FIRST_TWO, FIRST_TWO));
  }

  @Test
  void viewThatNobodyCached_isLiveBesideACachedOneOfTheSameText() {
    assertOnlyFreshetGives(
        Job.Reading.TABLE,
        job -> {
          job.sql("CACHE TABLE batch AS SELECT id FROM $t");
          Job other = neighbour(job);
          other.sql("CREATE TEMP VIEW live AS SELECT id FROM $t");
          all(other, "live");
          job.land(3);
          return all(other, "live");
        },
        List.of("1", "2", "3"));
  }

  @Test
  void tableCachedAfterItsDataFrame_staysCached() {
    assertOnlyFreshetGives(
        Job.Reading.TABLE,
        job -> {
          String table = job.expand("$t");
          job.session().table(table).cache().count();
          job.session().catalog().cacheTable(table);
          job.land(3);
          return List.of(all(job, "$t"), job.session().catalog().isCached(table));
        },
        List.of(List.of("1", "2", "3"), true));
  }

  @Test
  void cachedView_callsAFunctionAsItIsDefinedNow() {
    assertBothGive(
        Job.Reading.TABLE,
        job -> {
          UDFRegistration functions = job.session().udf();
          functions.register(
              "scaled", (UDF1<Integer, Integer>) id -> id * 10, DataTypes.IntegerType);
          job.sql("CACHE TABLE batch AS SELECT scaled(id) AS id FROM $t");
          functions.register(
              "scaled", (UDF1<Integer, Integer>) id -> id * 3, DataTypes.IntegerType);
          return all(job, "batch");
        },
        List.of("3", "6"));
  }

  @Test
  void cachedTempView_canBeAnalysed() {
    assertBothGive(
        Job.Reading.TABLE,
        job -> {
          job.read().createOrReplaceTempView("batch");
          job.sql("CACHE TABLE batch");
          job.sql("ANALYZE TABLE batch COMPUTE STATISTICS FOR COLUMNS id");
          return all(job, "batch");
        },
        FIRST_TWO);
  }

  @Test
  void uncache_freesTheViewsThatTheNameReplaced() {
    assertBothGive(
        Job.Reading.PATH,
        job -> {
          job.session().catalog().clearCache();
          for (int id = 3; id < 6; id++) {
            job.read().createOrReplaceTempView("batch");
            job.sql("CACHE TABLE batch");
            job.land(id);
          }
          job.sql("UNCACHE TABLE batch");
          return job.session().sharedState().cacheManager().isEmpty();
        },
        true);
  }

  @Test
  void emptyCacheOfAnOlderDataFrame_doesNotAnswerALookup() {
    assertOnlyFreshetGives(
        Job.Reading.METASTORE_PARTITIONS,
        job -> {
          job.lake().put("data/day=2/a.csv", "20");
          job.sql("ALTER TABLE $t ADD PARTITION (day = 2)");
          Dataset<Row> held = job.session().table(job.expand("$t"));
          held.where("day = 1").count();
          all(job, "$t");
          held.cache();
          job.lake().put("data/day=2/b.csv", "21");
          return all(job, "$t");
        },
        List.of("1", "2", "20", "21"));
  }

  @Test
  void cacheFilledAfterAnInsert_doesNotAnswerOnceTheInsertedFileHasGone() {
    assertOnlyFreshetGives(
        Job.Reading.METASTORE_PARTITIONS,
        job -> {
          job.archive();
          Dataset<Row> held = job.read();
          held.collect();
          job.sql("INSERT INTO $t VALUES (9, 1)");
          held.cache().count();
          job.archive();
          return all(job, "$t");
        },
        List.of());
  }

  @ParameterizedTest
  @CsvSource({"TABLE, ''", "METASTORE_PARTITIONS, PARTITION (day = 1)"})
  void ownInsert_movesADataFrameAfterAnothersDdl(Job.Reading source, String partition) {
    assertBothGive(
        source,
        job -> {
          Dataset<Row> held = job.read();
          held.count();
          neighbour(job).sql("ALTER TABLE $t SET TBLPROPERTIES ('team' = 'sales')");
          job.sql("INSERT OVERWRITE $t " + partition + " VALUES (9)");
          return rows(held);
        },
        List.of("9"));
  }

  @Test
  void refresh_movesACachedDataFrameAfterAnothersDdl() {
    assertBothGive(
        Job.Reading.TABLE,
        job -> {
          Dataset<Row> held = job.read().cache();
          held.count();
          neighbour(job).sql("ALTER TABLE $t SET TBLPROPERTIES ('team' = 'sales')");
          job.land(3);
          job.sql("REFRESH TABLE $t");
          return rows(held);
        },
        List.of("1", "2", "3"));
  }

  @ParameterizedTest
  @EnumSource(names = {"TABLE", "METASTORE_PARTITIONS"})
  void anothersWrite_movesNoDataFrameThroughAViewThatItCached(Job.Reading source) {
    assertBothGive(
        source,
        job -> {
          job.sql("CREATE VIEW $t_view AS SELECT id + 1 AS id FROM $t");
          Job other = neighbour(job);
          other.sql("CACHE TABLE $t_view");
          Dataset<Row> held = job.read();
          held.count();
          job.land(3);
          all(job, "$t_view");
          other.sql("INSERT INTO $t VALUES (4" + (source == Job.Reading.TABLE ? ")" : ", 1)"));
          return List.of(rows(held), all(job, "$t_view"));
        },
        List.of(FIRST_TWO, List.of("2", "3", "4", "5")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"repair", "portable"})
  void refresh_refillsTheCachesOfItsTableAndNoOthers(String mode) {
    assertBothGive(
        Job.Reading.TABLE,
        job -> {
          job.session().conf().set("spark.freshet.mode", mode);
          Dataset<Row> table = job.read().cache();
          Dataset<Row> file = job.session().read().csv(job.lake().url(Job.LANDING + "/1.csv"));
          List.of(table, file.cache()).forEach(Dataset::count);
          neighbour(job).sql("ALTER TABLE $t SET TBLPROPERTIES ('team' = 'sales')");
          job.lake().delete(Job.LANDING + "/1.csv");
          job.sql("REFRESH TABLE $t");
          return List.of(rows(table), rows(file));
        },
        List.of(List.of("2"), List.of("1")));
  }

  @Test
  void overwritingItsOwnSource_isRefusedAfterAnothersDdl() {
    assertBothGive(
        Job.Reading.PATH,
        job -> {
          job.sql("CREATE DATABASE $t LOCATION '$lake/managed'");
          job.sql("CREATE TABLE $t.ids USING csv AS SELECT 1 AS id");
          String table = job.expand("$t.ids");
          DataFrameWriter<Row> writer = job.session().table(table).write().format("csv");
          neighbour(job).sql("ALTER TABLE $t.ids ALTER COLUMN id COMMENT 'The key'");
          assertThatThrownBy(() -> writer.mode("overwrite").saveAsTable(table))
              .hasMessageContaining("UNSUPPORTED_OVERWRITE");
          return job.contentsOf("managed/ids");
        },
        List.of("1"));
  }
}
