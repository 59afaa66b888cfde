package dev.freshet.client.internal;

import static dev.freshet.client.Samples.SALES;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.client.Warnings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The test plays the probing and the reading thread. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BarrierTest {
  private static final TopicPartition ONE = new TopicPartition("one", 0);
  private static final TopicPartition TWO = new TopicPartition("two", 0);

  // Short, since a waiting caller looks at the fake clock once per timeout of real time.
  private static final Duration TIMEOUT = ofMillis(20);

  @RegisterExtension final Warnings warnings = new Warnings();
  private final FakeTicker ticker = new FakeTicker();
  private final TrieJournal journal = new TrieJournal();
  private final Barrier barrier = new Barrier(TIMEOUT, journal, ticker);

  @AfterEach
  void releaseCallers() {
    barrier.close();
  }

  @Test
  void await_untilEveryPartitionIsApplied() {
    barrier.finishStartUp();
    CompletableFuture<?> caller = call();
    barrier.answered(barrier.startRound(), Map.of(ONE, 5L, TWO, 3L));
    barrier.applied(Map.of(ONE, 9L, TWO, 2L));
    assertWaiting(caller);

    barrier.applied(Map.of(ONE, 9L, TWO, 3L));
    caller.join();
    assertThat(barrier.failure()).isNull();
  }

  @Test
  void await_neverSharesARequestSentBeforeIt() {
    barrier.finishStartUp();
    barrier.applied(Map.of(ONE, 5L));
    CompletableFuture<?> early = call();
    Barrier.Round inFlight = barrier.startRound();
    CompletableFuture<?> late = call();
    CompletableFuture<?> later = call();

    barrier.answered(inFlight, Map.of(ONE, 5L));
    early.join();
    assertWaiting(late);

    completeRound();
    CompletableFuture.allOf(late, later).join();
    assertThat(barrier.timeouts()).isZero();
  }

  @Test
  void request_coversTheNextRoundAndNoOther() {
    barrier.finishStartUp();
    barrier.applied(Map.of(ONE, 5L));
    Barrier.Round inFlight = barrier.startRound();
    long requested = barrier.request();
    barrier.answered(inFlight, Map.of(ONE, 5L));
    CompletableFuture<?> caller = CompletableFuture.runAsync(() -> barrier.await(requested));
    assertWaiting(caller);

    completeRound();

    caller.join();
    barrier.await(requested);
    assertThat(barrier.timeouts()).isZero();
  }

  @Test
  void timeout_isPaidOnlyOnce() {
    CompletableFuture<?> first = call();
    ticker.advance(TIMEOUT);
    first.join();
    barrier.await();
    barrier.disconnected("broker gone");
    barrier.await();

    assertThat(barrier.timeouts()).isEqualTo(1);
    assertThat(barrier.failure()).isEqualTo("broker gone");
    assertThat(warnings.lines).singleElement().asString().contains("could not catch up");
  }

  @Test
  void breaker_closesOnAQuickNewRound_andInvalidatesFirst() {
    Barrier.Round beforeTrip = barrier.startRound();
    barrier.disconnected("broker gone");
    barrier.applied(Map.of(ONE, 5L));
    barrier.answered(beforeTrip, Map.of(ONE, 5L));
    assertThat(barrier.failure()).isNotNull();

    Barrier.Round slow = barrier.startRound();
    ticker.advance(TIMEOUT.minusMillis(1));
    barrier.answered(slow, Map.of(ONE, 5L));
    assertThat(barrier.failure()).isNotNull();

    long whileDegraded = journal.stamp();
    completeRound();
    assertThat(barrier.failure()).isNull();
    assertThat(journal.changesSince(SALES, whileDegraded).trees()).containsExactly("");
  }

  @Test
  void laggingReader_tripsWithNoCaller() {
    barrier.answered(barrier.startRound(), Map.of(ONE, 5L));
    ticker.advance(ofSeconds(4));
    barrier.answered(barrier.startRound(), Map.of(ONE, 6L));
    assertThat(barrier.failure()).contains("could not catch up");
  }

  @Test
  void stalled_onlyWithoutProgress() {
    barrier.applied(Map.of(ONE, 0L));
    ticker.advance(ofHours(1));
    barrier.answered(barrier.startRound(), Map.of(ONE, 5L));
    assertThat(barrier.stalledFor(ofSeconds(4))).isFalse();
    ticker.advance(ofSeconds(4));
    assertThat(barrier.stalledFor(ofSeconds(4))).isTrue();
    barrier.applied(Map.of(ONE, 1L));
    assertThat(barrier.stalledFor(ofSeconds(4))).isFalse();
  }

  @Test
  void startUp_holdsCallersButTripsNothing() {
    CompletableFuture<?> first = call();
    completeRound();
    assertWaiting(first);

    ticker.advance(TIMEOUT);
    first.join();
    assertThat(barrier.failure()).isNull();

    CompletableFuture<?> second = call();
    completeRound();
    second.join();
  }

  @Test
  void interrupt_isKeptAndEndsNoWait() {
    barrier.finishStartUp();
    CompletableFuture<Boolean> caller = call(() -> Thread.currentThread().interrupt());
    assertWaiting(caller);
    completeRound();
    assertThat(caller.join()).isTrue();
  }

  @Test
  void close_releasesCallersForGood() {
    CompletableFuture<?> caller = call();
    barrier.close();
    caller.join();
    completeRound();
    assertThat(barrier.failure()).isEqualTo("the client is closed");
  }

  private void completeRound() {
    barrier.applied(Map.of(ONE, 5L));
    barrier.answered(barrier.startRound(), Map.of(ONE, 5L));
  }

  private CompletableFuture<Boolean> call() {
    return call(() -> {});
  }

  /** Returns once the caller is inside; the result is whether it came out interrupted. */
  private CompletableFuture<Boolean> call(Runnable first) {
    long before = barrier.calls();
    CompletableFuture<Boolean> caller =
        CompletableFuture.supplyAsync(
            () -> {
              first.run();
              barrier.await();
              return Thread.interrupted();
            },
            work -> new Thread(work).start());
    await().pollInterval(ofMillis(1)).until(() -> barrier.calls() > before);
    return caller;
  }

  private static void assertWaiting(CompletableFuture<?> caller) {
    await().pollInterval(ofMillis(10)).during(ofMillis(60)).until(() -> !caller.isDone());
  }
}
