package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.LakeFileSystem;
import dev.freshet.spark.testing.SparkCase;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** A runtime on which some member that the adapter calls is missing. */
class WithOtherInternalsIT extends SparkCase {
  @Override
  protected Map<String, String> application() {
    // The fall-back lasts for the application, so this test needs one of its own.
    return Map.of("spark.app.name", "other internals");
  }

  @Test
  void linkageErrorTurnsToPortableModeAndTheQueryIsStillRight() {
    lake.put("data/a.csv", "1");
    createNumbers();
    Dataset<Row> held = spark.table(table);
    assertOnlyFreshetFollows(
        () -> {
          lake.put("data/b.csv", "2");
          LakeFileSystem.interceptor =
              call -> {
                LakeFileSystem.interceptor = next -> {};
                throw new NoSuchMethodError("changed by a vendor");
              };
        },
        "1",
        "2");
    assertThat(status("reason")).contains("portable mode");
    lake.put("data/c.csv", "3");
    assertThat(rows(spark)).containsExactly("1", "2", "3");
    assertThat(rows(held)).containsExactly("1");
  }
}
