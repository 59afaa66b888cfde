package dev.freshet.client.internal;

import static dev.freshet.client.Samples.SALES;
import static dev.freshet.client.Samples.changed;
import static dev.freshet.client.Samples.created;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.ClientConfig;
import dev.freshet.client.Warnings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TrackerTest {
  @RegisterExtension final Warnings warnings = new Warnings();

  @Test
  void unreadableRecords_invalidateEverythingAndLogOnce() {
    Simulation world = new Simulation();
    world.publish("old garbage".getBytes(UTF_8));
    world.connect();
    world.start();
    for (byte[] value : new byte[][] {"{}".getBytes(UTF_8), null}) {
      long listed = world.client.journal.stamp();
      world.publish(value);
      assertThat(world.invalidatedSince(SALES, listed)).isTrue();
    }
    assertThat(world.client.stats().gaps()).isEqualTo(2);
    assertThat(world.client.coverage(SALES).isLive()).isTrue();
    assertThat(warnings.lines).singleElement().asString().contains("record 2 of");
  }

  @Test
  void history_tellsOfFilesStillOpen() {
    Simulation world = new Simulation();
    world.publish(created(SALES, "old", Instant.now().minus(Duration.ofHours(1))));
    world.publish(created(SALES, "new", Instant.now()));
    world.connect();
    assertThat(world.client.journal.openFiles(SALES, Duration.ofMinutes(15))).containsOnly("new");
  }

  @Test
  void listeners_hearHistoryThenNews_despiteOneThatThrows() {
    List<String> heard = new ArrayList<>();
    Simulation world =
        new Simulation(
            ClientConfig.builder("unused:9092")
                .listener(
                    (message, replayed) -> {
                      throw new IllegalArgumentException("a listener's bug");
                    })
                .listener((message, replayed) -> heard.add(message.kind() + " " + replayed)));
    world.publish(changed(SALES, "a.csv"));
    world.connect();
    world.start();
    assertThat(heard).containsExactly("paths true", "heartbeat false");
    assertThat(world.client.stats().gaps()).isZero();
    assertThat(warnings.lines).hasSize(1);
  }
}
