package dev.freshet.client.internal;

import static dev.freshet.client.Coverage.State.DEGRADED;
import static dev.freshet.client.Coverage.State.LIVE;
import static dev.freshet.client.Samples.SALES;
import static dev.freshet.client.internal.Simulation.HOLD_OFF;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.internal.Simulation.Replica;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Event Grid holds events back after failed deliveries, so being up again is not enough. */
class RecoveryTest {
  private final Simulation world = new Simulation();

  @ParameterizedTest(name = "client present throughout: {0}")
  @ValueSource(booleans = {true, false})
  void afterAnOutage_degradedUntilTheHoldOffEnds(boolean present) {
    if (present) {
      world.connect();
    }
    Replica first = world.start();
    first.takePromptEvent();
    world.run(10);
    first.die();
    world.run(120);
    world.start();
    world.run(60);
    world.connect();
    world.run(HOLD_OFF.toSeconds() - 62);
    assertThat(world.client.coverage(SALES).reason()).endsWith("or 2 s more");

    long whileDegraded = world.client.journal.stamp();
    world.run(2);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(SALES, whileDegraded)).isTrue();
  }

  @Test
  void pausedWatcher_needsAPromptEventFromAfterThePause() {
    world.connect();
    Replica replica = world.start();
    replica.takePromptEvent();
    replica.die();
    world.run(30);
    replica.resume();
    world.run(4);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);

    assertPromptEventRestores(replica);
  }

  @Test
  void refusalOnOneReplica_isClearedByAnother() {
    world.connect();
    Replica refusing = world.start();
    Replica other = world.start();
    refusing.refuse();
    world.run(4);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);

    assertPromptEventRestores(other);
  }

  @Test
  void troubleThatEndsBetweenHeartbeats_stillInvalidates() {
    world.connect();
    Replica replica = world.start();
    long listed = world.client.journal.stamp();
    replica.refuse();
    world.run(1);
    replica.takePromptEvent();
    world.run(1);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(SALES, listed)).isTrue();
  }

  @Test
  void replicaThatDies_isTrouble() {
    world.connect();
    Replica survivor = world.start();
    world.start().die();
    world.run(12);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);

    assertPromptEventRestores(survivor);
  }

  @Test
  void quickRestart_countsPromptEventsFromItsStart() {
    world.connect();
    world.start().die();
    world.run(3);
    Replica replacement = world.start();
    world.run(1);
    replacement.takePromptEvent();
    world.run(30);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
  }

  @Test
  void rollingUpdate_isNoTrouble() {
    world.connect();
    Replica old = world.start();
    long listed = world.client.journal.stamp();
    world.start();
    old.leave();
    world.run(30);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(SALES, listed)).isFalse();
  }

  @Test
  void lastReplicaLeaving_degradesAtOnce() {
    world.connect();
    world.start().leave();
    assertThat(world.client.coverage(SALES).reason()).contains("was shut down");

    world.run(4);
    Replica next = world.start();
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);
    assertPromptEventRestores(next);
  }

  @Test
  void sourceThatPulls_needsNoHoldOff() {
    world.connect();
    Replica queue = world.start();
    queue.holdOff = Duration.ZERO;
    queue.die();
    world.run(60);
    queue.resume();
    world.run(2);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
  }

  @Test
  void clientsOwnPause_isNoOutageOfTheWatcher() {
    world.connect();
    world.start();
    world.start();
    world.freezeClient();
    world.run(300);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);

    long whileDegraded = world.client.journal.stamp();
    world.connect();
    world.run(2);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(SALES, whileDegraded)).isTrue();
  }

  private void assertPromptEventRestores(Replica replica) {
    long whileDegraded = world.client.journal.stamp();
    world.run(1);
    replica.takePromptEvent();
    world.run(2);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(SALES, whileDegraded)).isTrue();
  }
}
