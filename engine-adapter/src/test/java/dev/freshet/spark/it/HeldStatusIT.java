package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Job;
import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What SHOW FRESHNESS says about values that are behind storage. */
@Tag(SparkCase.CORE)
class HeldStatusIT extends SparkCase {
  private static List<String> held(Job job, String target) {
    Dataset<Row> status = job.sql("SHOW FRESHNESS " + target);
    assertThat(status.where("stale_queries > 0").count()).isZero();
    return rows(status.where("state = 'held'").select("reason"));
  }

  @ParameterizedTest
  @EnumSource
  void dataFrame(Job.Reading source) {
    Job job = Job.start(spark, source);
    Dataset<Row> frame = job.read();
    frame.count();
    assertThat(held(job, "")).isEmpty();
    job.land(3);
    job.lake().delete(Job.LANDING + "/1.csv");
    assertThat(held(job, ""))
        .containsExactly(
            "2 files changed since a DataFrame was made;"
                + " to get the changes, make the DataFrame again");
    assertThat(frame.inputFiles()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void tempView(Job.Reading source) {
    Job job = Job.start(spark, source);
    job.read().createOrReplaceTempView("v");
    job.sql("TABLE v").count();
    job.land(3);
    assertThat(rows(job.sql("SHOW FRESHNESS FOR v").select("table", "state")))
        .containsExactly("v,held");
    assertThat(held(job, ""))
        .singleElement()
        .asString()
        .contains("1 file ", "spark.freshet.follow");
    followTempViews();
    assertThat(rows(job.sql("SHOW FRESHNESS FOR v").select("state"))).containsExactly("live");
  }

  @Test
  void cachedSelection() {
    Job job = Job.start(spark, Job.Reading.TABLE);
    job.sql("CACHE TABLE v AS SELECT id FROM $t");
    job.land(3);
    assertThat(rows(job.sql("SHOW FRESHNESS FOR v").select("table", "state")))
        .containsExactly("v,held");
  }

  @Test
  void cacheThatNewLookupsBypass() {
    Job job = Job.start(spark, Job.Reading.TABLE);
    job.read().cache().count();
    job.land(3);
    assertThat(job.sql("SHOW FRESHNESS FOR $t").first().<String>getAs("state")).isEqualTo("live");
    assertThat(held(job, "FOR $t")).singleElement().asString().contains("1 file ", "bypass");
    assertThat(sql(newSession(), "SHOW FRESHNESS").count()).isZero();
  }

  @Test
  void finishedQueriesAndCachedTablesAreNotHeld() {
    Job job = Job.start(spark, Job.Reading.TABLE);
    job.sql("CACHE LAZY TABLE $t");
    job.sql("SELECT id FROM $t").collectAsList();
    job.land(3);
    assertThat(held(job, "")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void observeModeCountsOnlyWhatARepairWouldChange(Job.Reading source) {
    spark.conf().set("spark.freshet.mode", "observe");
    Job job = Job.start(spark, source);
    Dataset<Row> frame = job.read().cache();
    job.sql("CACHE TABLE v AS SELECT id + 1 FROM $source");
    frame.count();
    job.land(3);
    long before = metric("staleReads");
    assertThat(List.of(frame.count(), job.sql("TABLE v").count())).containsOnly(2L);
    assertThat(metric("staleReads")).isEqualTo(before);
    assertThat(job.read().count()).isEqualTo(2);
    assertThat(metric("staleReads")).isEqualTo(before + 1);
  }
}
