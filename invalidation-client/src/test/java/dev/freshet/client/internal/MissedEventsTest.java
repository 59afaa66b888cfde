package dev.freshet.client.internal;

import static dev.freshet.client.Coverage.State.DEGRADED;
import static dev.freshet.client.Coverage.State.LIVE;
import static dev.freshet.client.Samples.LAKE;
import static dev.freshet.client.Samples.SALES;
import static dev.freshet.client.Samples.changed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.Warnings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MissedEventsTest {
  private static final long GRACE = 60;

  @RegisterExtension final Warnings warnings = new Warnings();
  private final Simulation world = new Simulation();

  @BeforeEach
  void goLive() {
    world.connect();
    world.start();
  }

  @Test
  void noEventFollows_countedAndLoggedWithItsPath() {
    find("a.csv");
    world.client.journal.markFile(SALES.resolve("a.csv"));
    world.publish(changed(SALES, "other.csv"));
    world.run(GRACE - 1);
    assertThat(missed()).isZero();
    world.run(1);
    assertThat(missed()).isEqualTo(1);
    assertThat(warnings.lines)
        .singleElement()
        .asString()
        .startsWith("freshet: " + SALES + "/a.csv changed");
  }

  @Test
  void lateEvent_isNoMiss() {
    find("a.csv");
    world.run(GRACE - 1);
    world.publish(changed(SALES, "a.csv"));
    world.run(GRACE);
    assertThat(missed()).isZero();
  }

  @Test
  void eventDuringTheListing_isNoMiss() {
    long beforeListing = world.client.journal.stamp();
    world.publish(changed(SALES, "a.csv"));
    world.client.reportUnannounced(SALES, SALES.resolve("a.csv"), beforeListing);
    world.run(GRACE);
    assertThat(missed()).isZero();
  }

  @Test
  void gapMeanwhile_isNoMiss() {
    find("a.csv");
    world.publish(new byte[] {1});
    world.run(GRACE);
    assertThat(missed()).isZero();
  }

  @Test
  void manyFilesAtOnce_areOneOccasion() {
    for (int i = 0; i < 50; i++) {
      find(i + ".csv");
    }
    world.run(GRACE);
    assertThat(missed()).isEqualTo(50);
    assertThat(warnings.lines).hasSize(10);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
  }

  @Test
  void repeatedMisses_degradeThatRootForAWhile() {
    missEvery(600);
    assertThat(world.state(SALES.resolve("day=1"))).isEqualTo(DEGRADED);
    assertThat(world.state(LAKE.resolve("orders"))).isEqualTo(LIVE);

    long whileDegraded = world.client.journal.stamp();
    world.run(MissedEvents.MEMORY.toSeconds() - 600);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(SALES, whileDegraded)).isTrue();
  }

  @Test
  void rareMisses_degradeNothing() {
    missEvery(2_000);
    assertThat(missed()).isEqualTo(MissedEvents.STRIKES);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
  }

  private void missEvery(long seconds) {
    for (int i = 0; i < MissedEvents.STRIKES; i++) {
      find("a.csv");
      world.run(seconds);
    }
  }

  private void find(String file) {
    world.client.reportUnannounced(SALES, SALES.resolve(file), world.client.journal.stamp());
  }

  private long missed() {
    return world.client.stats().missedEvents();
  }
}
