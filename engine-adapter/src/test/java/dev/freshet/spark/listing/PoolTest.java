package dev.freshet.spark.listing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;

class PoolTest {
  private final Pool pool = new Pool(4);
  private final List<Integer> inputs = IntStream.range(0, 1_000).boxed().toList();

  @Test
  void map_keepsTheOrderOfItsInputs() throws IOException {
    assertThat(pool.map(inputs, input -> input)).isEqualTo(inputs);
  }

  @Test
  void map_afterAFailure_interruptsTheRestAndStartsNoMore() {
    AtomicInteger started = new AtomicInteger();
    AtomicInteger running = new AtomicInteger();
    Pool.Task<Integer, Integer> task =
        input -> {
          started.incrementAndGet();
          if (input == 3) {
            throw new IOException("403");
          }
          running.incrementAndGet();
          try {
            Failable.run(new CountDownLatch(1)::await);
            return input;
          } finally {
            running.decrementAndGet();
          }
        };
    assertThatThrownBy(() -> pool.map(inputs, task)).hasRootCauseMessage("403");
    await().until(() -> running.get() == 0);
    assertThat(started.get()).isLessThanOrEqualTo(4);
  }
}
