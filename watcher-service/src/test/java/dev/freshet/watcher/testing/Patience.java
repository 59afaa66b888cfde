package dev.freshet.watcher.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;

/** How long tests wait for something that must happen, on however busy a machine. */
public final class Patience {
  private Patience() {}

  public static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50));
  }
}
