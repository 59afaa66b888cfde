package dev.freshet.spark.it;

import dev.freshet.spark.testing.Job;
import dev.freshet.spark.testing.JobCase;
import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Delta's MERGE resolves its source in ways of its own. */
@Tag(SparkCase.CORE)
@Tag("delta")
@Tag(SparkCase.SLOW)
class MergeIT extends JobCase {
  private static final String MERGE =
      "MERGE INTO $t_target t USING %s s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *"
          + " WHEN NOT MATCHED BY SOURCE THEN DELETE";

  @Override
  protected Map<String, String> application() {
    return WithDeltaIT.SETTINGS;
  }

  private static List<String> merged(Job job, String source) {
    job.sql("CREATE TABLE $t_target (id INT) USING delta LOCATION '$lake/target'");
    job.sql(MERGE.formatted(source));
    return rows(job.sql("SELECT * FROM $t_target"));
  }

  @ParameterizedTest
  @CsvSource({"$t, SELECT * FROM $t", "(SELECT id FROM $t), CACHE TABLE $t"})
  void source_isLookedUp(String source, String earlier) {
    assertOnlyFreshetGives(
        Job.Reading.TABLE,
        job -> {
          job.sql(earlier).collect();
          job.land(3);
          return merged(job, source);
        },
        List.of("1", "2", "3"));
  }

  @Test
  void sourceWithANewColumn_isLookedUp() {
    assertOnlyFreshetGives(
        Job.Reading.PATH,
        job -> {
          job.lake().put("orders/a.csv", "id", "1");
          job.sql(
              "CREATE TABLE $t USING csv OPTIONS (header true, inferSchema true)"
                  + " LOCATION '$lake/orders'");
          job.sql("SELECT * FROM $t").collect();
          job.lake().put("orders/b.csv", "note,id", "new,2");
          return merged(job, "$t");
        },
        List.of("1", "2"));
  }

  @Test
  void cachedBatch_keepsItsRowsAfterItsFilesHaveGone() {
    assertBothGive(
        Job.Reading.TABLE,
        job -> {
          job.sql("CACHE TABLE batch AS SELECT id FROM $t");
          job.archive();
          return merged(job, "batch");
        },
        List.of("1", "2"));
  }
}
