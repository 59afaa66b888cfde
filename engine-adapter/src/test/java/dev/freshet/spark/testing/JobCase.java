package dev.freshet.spark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;

/** Runs a job in an application without the extension, and then with it. */
public abstract class JobCase extends SparkCase {
  protected void assertBothGive(Job.Reading source, Function<Job, Object> job, Object expected) {
    assertThat(job.apply(Job.start(Engine.separateStock(spark), source)))
        .as("stock Spark")
        .isEqualTo(expected);
    assertThat(job.apply(Job.start(spark, source))).as("Freshet").isEqualTo(expected);
  }

  protected void assertOnlyFreshetGives(
      Job.Reading source, Function<Job, Object> job, Object expected) {
    assertThat(job.apply(Job.start(Engine.separateStock(spark), source)))
        .as("stock Spark")
        .isNotEqualTo(expected);
    assertThat(job.apply(Job.start(spark, source))).as("Freshet").isEqualTo(expected);
  }
}
