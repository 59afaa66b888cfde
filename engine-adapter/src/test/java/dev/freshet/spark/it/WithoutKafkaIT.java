package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.SparkCase;
import dev.freshet.stack.Ports;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;

/** An application that starts while Kafka is down. */
class WithoutKafkaIT extends SparkCase {
  private static final String NOBODY = "127.0.0.1:" + Failable.get(Ports::free);

  @Override
  protected Map<String, String> application() {
    return Map.of("spark.freshet.bootstrap.servers", NOBODY, "spark.freshet.barrierTimeout", "1s");
  }

  @Test
  void queriesCheckStorageAndOnlyTheFirstWaits() {
    lake.put("data/a.csv", "1");
    createNumbers();
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "2"), "1", "2");
    assertThat(status("state")).isEqualTo("degraded");
    assertThat(callsDuring(() -> rows(spark))).containsExactly("list data");
    assertThat(metric("barrierTimeouts")).isLessThanOrEqualTo(1);
  }
}
