package dev.freshet.watcher.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OnDemandTest {
  private final AtomicInteger opened = new AtomicInteger();
  private final List<Integer> closed = new ArrayList<>();
  private final OnDemand<Integer> resource = new OnDemand<>(opened::incrementAndGet, closed::add);

  @Test
  void sweep_keepsWhatIsInUse() {
    resource.get();
    resource.sweep();

    assertThat(resource.get()).isOne();
    assertThat(closed).isEmpty();
  }

  @Test
  void sweep_closesWhatWasIdleSinceTheLastOneAndGetOpensAgain() {
    resource.get();
    resource.sweep();
    resource.sweep();
    resource.sweep();

    assertThat(closed).containsExactly(1);
    assertThat(resource.get()).isEqualTo(2);
  }
}
