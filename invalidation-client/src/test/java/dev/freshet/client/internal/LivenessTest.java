package dev.freshet.client.internal;

import static dev.freshet.client.Coverage.State.DEGRADED;
import static dev.freshet.client.Coverage.State.LIVE;
import static dev.freshet.client.Coverage.State.UNWATCHED;
import static dev.freshet.client.Samples.ELSEWHERE;
import static dev.freshet.client.Samples.LAKE;
import static dev.freshet.client.Samples.SALES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.ClientConfig;
import dev.freshet.client.Coverage;
import dev.freshet.client.Warnings;
import dev.freshet.client.internal.Simulation.Replica;
import dev.freshet.client.protocol.Wire;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LivenessTest {
  @RegisterExtension final Warnings warnings = new Warnings();
  private final Simulation world = new Simulation();

  @Test
  void beforeAnyHeartbeat_everythingIsDegraded() {
    world.connect();
    world.run(600);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);
  }

  @Test
  void newStack_isLiveAtItsFirstHeartbeat_andInvalidatedFirst() {
    world.connect();
    long before = world.client.journal.stamp();
    world.start();
    assertThat(world.client.coverage(SALES))
        .isEqualTo(new Coverage(LIVE, "source 'lake' is up; delivery is unverified", false));
    assertThat(world.invalidatedSince(SALES, before)).isTrue();
  }

  @Test
  void steadyHeartbeats_invalidateAndLogNothing() {
    world.start().refuse();
    world.start().takePromptEvent();
    world.run(700);
    world.connect();
    world.run(2);
    long listed = world.client.journal.stamp();
    world.run(600);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.client.journal.stamp()).isEqualTo(listed);
    assertThat(warnings.lines).isEmpty();
  }

  @Test
  void silence_degradesAndNeverUnwatches() {
    world.connect();
    world.start("pond", ELSEWHERE);
    world.start().die();
    world.run(9);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    world.run(1);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);
    world.run(3_600);
    assertThat(world.client.coverage(SALES).reason()).contains("no heartbeat since");
    assertThat(world.state(ELSEWHERE)).isEqualTo(LIVE);
    assertThat(warnings.lines).singleElement().asString().contains("source 'lake'");
  }

  @Test
  void unwatched_onlyOnceEverySourceHadTimeToSpeak() {
    world.connect();
    world.start();
    world.run(8);
    assertThat(world.state(ELSEWHERE)).isEqualTo(DEGRADED);
    world.run(2);
    assertThat(world.state(ELSEWHERE)).isEqualTo(UNWATCHED);

    long listed = world.client.journal.stamp();
    world.start("pond", ELSEWHERE);
    assertThat(world.state(ELSEWHERE)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(ELSEWHERE, listed)).isTrue();
    assertThat(world.invalidatedSince(SALES, listed)).isFalse();
  }

  @Test
  void unwatched_needsHeartbeatsOnEveryTopic() {
    Simulation two =
        new Simulation(
            ClientConfig.builder("unused:9092").topics(List.of(Wire.DEFAULT_TOPIC, "quiet")));
    two.connect();
    two.start();
    two.run(60);
    assertThat(two.state(SALES)).isEqualTo(LIVE);
    assertThat(two.state(ELSEWHERE)).isEqualTo(DEGRADED);
  }

  @Test
  void partlyWatched_isDegraded() {
    world.connect();
    world.start("sales", SALES);
    world.run(10);
    assertThat(world.state(LAKE)).isEqualTo(DEGRADED);
    assertThat(world.state(LAKE.resolve("sales_eu"))).isEqualTo(UNWATCHED);
  }

  @Test
  void newClient_learnsOfSilentSourcesFromHistory() {
    world.start("pond", ELSEWHERE).die();
    world.start();
    world.run(300);
    world.connect();
    assertThat(world.state(SALES)).as("history proves no life").isEqualTo(DEGRADED);
    world.run(3);
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.state(ELSEWHERE)).isEqualTo(DEGRADED);
    assertThat(world.state(ELSEWHERE.resolve("../other"))).isEqualTo(UNWATCHED);
  }

  @Test
  void newClient_countsReplicasThatItHasNotYetHeardAfresh() {
    world.start();
    world.run(5);
    world.connect();
    assertThat(world.client.sources().get(0).replicas()).isEmpty();
    world.start();
    assertThat(world.client.sources().get(0).replicas()).hasSize(2);
  }

  @Test
  void backlogOfADeadWatcher_isNoSignOfLife() {
    world.connect();
    Replica replica = world.start();
    world.freezeClient();
    world.run(60);
    replica.die();
    world.run(60);
    world.connect();
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);
  }

  @Test
  void skewedClocks_changeNothing() {
    world.connect();
    Replica behind = world.start();
    Replica ahead = world.start();
    behind.skew = Duration.ofHours(-3);
    ahead.skew = Duration.ofHours(5);
    world.run(60);
    assertThat(warnings.lines).isEmpty();
    assertThat(world.state(SALES)).isEqualTo(LIVE);

    behind.die();
    ahead.die();
    world.run(10);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);
  }

  @Test
  void oneFailingReplica_degradesTheSource() {
    world.connect();
    world.start();
    world.start().failure = "the canary is overdue";
    world.run(2);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);
    assertThat(world.client.coverage(SALES).reason()).endsWith("the canary is overdue");
  }

  @Test
  void overlappingSources_theBestOneCounts() {
    world.connect();
    world.start("old", LAKE).die();
    world.start("new", LAKE);
    world.start("sales", SALES).verified = true;
    world.run(20);
    assertThat(world.state(LAKE)).isEqualTo(LIVE);
    assertThat(world.client.coverage(LAKE).verified()).isFalse();
    assertThat(world.client.coverage(SALES).verified()).isTrue();
  }

  @Test
  void failingOrSilentPoller_isNotMaskedByAWebhook() {
    world.connect();
    world.start();
    Replica poller = world.start("scan", SALES);
    poller.type = "poller";
    poller.failure = "the scan failed";
    world.run(2);
    assertThat(world.client.coverage(SALES).reason()).endsWith("the scan failed");
    assertThat(world.state(LAKE.resolve("orders"))).isEqualTo(LIVE);

    poller.die();
    world.run(20);
    assertThat(world.client.coverage(SALES).reason()).contains("no heartbeat since");
  }

  @Test
  void failingPollerThatLeaves_invalidatesBeforeTheWebhookTakesOver() {
    world.connect();
    world.start();
    Replica poller = world.start("scan", SALES);
    poller.type = "poller";
    poller.failure = "the scan failed";
    world.run(2);

    long whileDegraded = world.client.journal.stamp();
    poller.leave();
    assertThat(world.state(SALES)).isEqualTo(LIVE);
    assertThat(world.invalidatedSince(SALES, whileDegraded)).isTrue();
  }

  @Test
  void droppedPrefix_isUnwatchedOnlyAfterACleanChange() {
    world.connect();
    Replica replaced = world.start("lake", ELSEWHERE);
    Replica lost = world.start("lake", SALES);
    world.start("lake", LAKE.resolve("orders"));
    replaced.leave();
    lost.die();
    world.run(20);
    assertThat(world.state(ELSEWHERE)).isEqualTo(UNWATCHED);
    assertThat(world.state(SALES)).isEqualTo(DEGRADED);
  }

  @Test
  void podsComingAndGoing_areForgotten() {
    world.connect();
    for (int i = 0; i < 2_000; i++) {
      world.start().die();
      world.run(1);
    }
    assertThat(world.client.sources().get(0).replicas()).hasSizeLessThanOrEqualTo(11);
  }

  @Test
  void tooManySources_areForgottenButNotUnwatched() {
    world.connect();
    world.start("pond", ELSEWHERE).die();
    world.start();
    world.run(10);
    for (int i = 0; i < Sources.MAX_SOURCES; i++) {
      world.start("source-" + i, LAKE.resolve("t" + i)).die();
    }
    assertThat(world.client.sources()).hasSize(Sources.MAX_SOURCES);
    assertThat(world.state(ELSEWHERE)).isEqualTo(DEGRADED);
  }

  @Test
  void kafkaFailure_degradesWhatIsWatched() {
    world.connect();
    world.start();
    world.run(10);
    world.client.connectionFailed("broker gone");
    assertThat(world.client.coverage(SALES)).isEqualTo(Coverages.degraded("broker gone"));
    assertThat(world.client.sources().get(0).coverage().isLive()).isFalse();
    assertThat(world.state(ELSEWHERE)).isEqualTo(UNWATCHED);
  }
}
