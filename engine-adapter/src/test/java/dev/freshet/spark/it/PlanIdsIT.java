package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.Job;
import dev.freshet.spark.testing.JobCase;
import dev.freshet.spark.testing.LogLines;
import dev.freshet.spark.testing.SparkCase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan$;
import org.apache.spark.sql.catalyst.plans.logical.Union$;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plans as Spark Connect's server builds them: anew for each action, with the client's plan id on
 * top. The system tests run a real server, on one Spark line.
 */
@Tag(SparkCase.CORE)
@Tag(SparkCase.SLOW)
class PlanIdsIT extends JobCase {
  private static final AtomicLong PLAN_IDS = new AtomicLong();

  private static Supplier<Dataset<Row>> remote(Job job, Supplier<LogicalPlan> transform) {
    long planId = PLAN_IDS.incrementAndGet();
    return () -> {
      LogicalPlan plan = transform.get();
      plan.setTagValue(LogicalPlan$.MODULE$.PLAN_ID_TAG(), (Object) planId);
      return datasetOf(job.session(), plan);
    };
  }

  @SuppressWarnings("unchecked")
  private static Dataset<Row> datasetOf(SparkSession session, LogicalPlan plan) {
    Class<?> dataset = session.emptyDataFrame().getClass();
    return (Dataset<Row>)
        Failable.get(() -> MethodUtils.invokeStaticMethod(dataset, "ofRows", session, plan));
  }

  private static Supplier<Dataset<Row>> remoteSql(Job job, String text) {
    ParserInterface parser = job.session().sessionState().sqlParser();
    return remote(job, () -> Failable.get(() -> parser.parsePlan(job.expand(text))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TABLE $t",
        "SELECT * FROM $t_view",
        "SELECT row_number() OVER (ORDER BY id) FROM $t",
        "WITH a AS (TABLE $t), b AS (TABLE a) SELECT b.id FROM b JOIN a USING (id)",
        "SELECT id FROM range(9) WHERE id IN (SELECT id FROM $t)"
      })
  void firstResolutionIsTheLookup(String query) {
    Function<Job, List<Object>> steps =
        job -> {
          job.sql("CREATE VIEW $t_view AS SELECT id FROM $t");
          Supplier<Dataset<Row>> held = remoteSql(job, query);
          held.get().count();
          job.landAndBeRead(3);
          return List.of(rows(held.get()), remoteSql(job, query).get().count());
        };
    assertThat(steps.apply(Job.start(Engine.separateStock(spark), Job.Reading.TABLE)))
        .containsExactly(List.of("1", "2"), 2L);
    assertThat(steps.apply(Job.start(spark, Job.Reading.TABLE)))
        .containsExactly(List.of("1", "2"), 3L);
  }

  @ParameterizedTest
  @CsvSource({
    "PATH, repair",
    "TABLE, repair",
    "METASTORE_PARTITIONS, repair",
    "PATH, portable",
    "TABLE, portable"
  })
  void cachedDataFrameOutlivesItsFiles(Job.Reading source, String mode) {
    spark.conf().set("spark.freshet.mode", mode);
    assertBothGive(
        source,
        job -> {
          Supplier<Dataset<Row>> held =
              source == Job.Reading.PATH
                  ? remote(job, () -> job.read().queryExecution().analyzed())
                  : remoteSql(job, "SELECT id FROM $t");
          held.get().cache();
          held.get().count();
          job.archive();
          return job.write(held.get(), "out");
        },
        List.of("1", "2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"repair", "portable"})
  void onlyTheSessionsOwnInsertsMoveIt(String mode) {
    spark.conf().set("spark.freshet.mode", mode);
    assertBothGive(
        Job.Reading.TABLE,
        job -> {
          Supplier<Dataset<Row>> held = remoteSql(job, "TABLE $t");
          List<Long> counts = new ArrayList<>(List.of(held.get().count()));
          for (int id = 3; id < 5; id++) {
            job.landAndBeRead(id);
            counts.add(held.get().count());
            job.sql("INSERT INTO $t VALUES (9)");
            counts.add(held.get().count());
          }
          return counts;
        },
        List.of(2L, 2L, 4L, 4L, 6L));
  }

  @Test
  void twoDataFramesOfOneTableStayApartInOneQuery() {
    Job job = Job.start(spark, Job.Reading.TABLE);
    ParserInterface parser = spark.sessionState().sqlParser();
    Function<Long, LogicalPlan> sum =
        planId -> {
          LogicalPlan plan =
              Failable.get(() -> parser.parsePlan(job.expand("SELECT sum(id) FROM $t")));
          plan.setTagValue(LogicalPlan$.MODULE$.PLAN_ID_TAG(), (Object) planId);
          return plan;
        };
    datasetOf(spark, sum.apply(1L));
    job.land(3);
    LogicalPlan both = Union$.MODULE$.apply(sum.apply(2L), sum.apply(1L));
    assertThat(rows(datasetOf(spark, both))).containsExactly("3", "6");
  }

  @Test
  void itKeepsItsColumnsAndItsDefinition() {
    Job job = new Job(spark, lake, Job.Reading.TABLE);
    lake.put("data/a.csv", "id", "1");
    sql("CREATE TABLE $t USING csv OPTIONS (header true, inferSchema true) LOCATION '$lake/data'");
    Supplier<Dataset<Row>> held = remoteSql(job, "SELECT * FROM $t");
    held.get();
    lake.put("moved/a.csv", "id,age", "2,7");
    sql(newSession(), "ALTER TABLE $t SET LOCATION '$lake/moved'");
    assertThat(rows(spark)).containsExactly("2,7");
    assertThat(rows(held.get())).containsExactly("1");
  }

  @Test
  void pinsAreBoundedAndACachedOneStays() {
    Job job = Job.start(spark, Job.Reading.TABLE);
    Supplier<Dataset<Row>> plain = remoteSql(job, "SELECT id + 0 FROM $t");
    Supplier<Dataset<Row>> cached = remoteSql(job, "SELECT id FROM $t WHERE id > 0");
    plain.get();
    cached.get().cache().count();
    job.land(3);
    try (LogLines log = new LogLines()) {
      IntStream.range(0, 2_000).forEach(i -> remoteSql(job, "TABLE $t").get());
      assertThat(log.lines()).anyMatch(line -> line.contains("more than 2000 DataFrames"));
    }
    assertThat(List.of(plain.get().count(), cached.get().count())).containsExactly(3L, 2L);
  }
}
