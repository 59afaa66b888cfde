package dev.freshet.client.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Makes callers wait until what the topics held at their arrival has been applied. */
final class Barrier {
  /*
   * Three parties meet here. The probing thread runs numbered rounds, one request for the end
   * offsets each. The reading thread reports its positions. A round is complete once the positions
   * reach its ends. A caller waits for the next round to start, never for one in flight, whose
   * answer may predate a change acknowledged just before the call; all who arrive meanwhile share
   * that next round.
   *
   * A timeout or a failed connection trips the breaker: callers pass at once, and coverage is
   * degraded. It closes when a round started after the trip completes in half the timeout. A caller
   * that passed just before may then see "live", which is safe because closing first invalidates
   * everything.
   */

  /** Rounds run this often even when nobody calls, so that a failure is noticed unasked. */
  static final Duration IDLE_INTERVAL = Duration.ofSeconds(1);

  private static final Log LOG = new Log(Barrier.class);
  private static final long FRESH_NANOS = 3 * IDLE_INTERVAL.toNanos();
  private static final int MAX_PENDING = 1_000;

  record Round(long number, long sentAt) {}

  private record Answer(Round round, Map<TopicPartition, Long> ends) {}

  private final Duration timeout;
  private final TrieJournal journal;
  private final Ticker ticker;

  // Guarded by this.
  private final Deque<Answer> pending = new ArrayDeque<>();
  private Map<TopicPartition, Long> positions = Map.of();
  private @Nullable Answer reached;
  private long progressAt;
  private long wanted;
  private long started;
  private long completed;
  private long startedAtTrip;
  private boolean startingUp = true;
  private boolean closed;
  private long calls;
  private long timeouts;

  private volatile @Nullable String failure;

  Barrier(Duration timeout, TrieJournal journal, Ticker ticker) {
    this.timeout = timeout;
    this.journal = journal;
    this.ticker = ticker;
  }

  synchronized void await() {
    await(request());
  }

  /**
   * Waits for a round. An interrupt stays set but does not end the wait, because the caller would
   * go on to read stale data.
   */
  synchronized void await(long round) {
    calls++;
    long deadline = ticker.nanos() + timeout.toNanos();
    boolean interrupted = false;
    while (failure == null && (completed < round || startingUp)) {
      long remaining = deadline - ticker.nanos();
      if (remaining <= 0) {
        giveUp(round);
        break;
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, remaining);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Asks for the next round, and returns its number. */
  synchronized long request() {
    if (wanted <= started) {
      wanted = started + 1;
      notifyAll();
    }
    return wanted;
  }

  /** Blocks the probing thread until a caller wants a round, or the idle interval has passed. */
  synchronized void awaitDemand() throws InterruptedException {
    long deadline = ticker.nanos() + IDLE_INTERVAL.toNanos();
    long remaining = IDLE_INTERVAL.toNanos();
    while (remaining > 0 && (wanted <= started || failure != null)) {
      TimeUnit.NANOSECONDS.timedWait(this, remaining);
      remaining = deadline - ticker.nanos();
    }
  }

  /**
   * Call before the request is sent, so that a caller who arrives later waits for the next round.
   */
  synchronized Round startRound() {
    return new Round(++started, ticker.nanos());
  }

  synchronized void answered(Round round, Map<TopicPartition, Long> ends) {
    if (pending.size() == MAX_PENDING) {
      pending.removeLast();
    }
    pending.addLast(new Answer(round, ends));
    advance();
    if (!pending.isEmpty() && age(pending.getFirst()) >= timeout.toNanos()) {
      trip(timedOut());
    }
  }

  /** Everything before these offsets is in the journal. */
  synchronized void applied(Map<TopicPartition, Long> nextOffsets) {
    positions = nextOffsets;
    progressAt = ticker.nanos();
    advance();
  }

  /** Whether records have been waiting this long, and none was applied meanwhile. */
  synchronized boolean stalledFor(Duration limit) {
    return !pending.isEmpty()
        && Math.min(age(pending.getFirst()), ticker.nanos() - progressAt) >= limit.toNanos();
  }

  /**
   * Whether this record was written moments ago. It was if a recent round found the partition
   * ending before it, which needs no trust in the writer's clock.
   */
  synchronized boolean isFresh(TopicPartition partition, long offset) {
    return (reached != null && proves(reached, partition, offset))
        || pending.stream().anyMatch(answer -> proves(answer, partition, offset));
  }

  /** Whether the breaker is closed and some round has completed on the present connection. */
  synchronized boolean isCaughtUp() {
    return failure == null && reached != null;
  }

  /** Ends the start-up, during which callers also wait for the first heartbeats. */
  synchronized void finishStartUp() {
    startingUp = false;
    notifyAll();
  }

  /** Trips the breaker, and forgets offsets that may belong to a log that is gone. */
  synchronized void disconnected(String reason) {
    trip(reason);
    pending.clear();
    positions = Map.of();
    reached = null;
  }

  synchronized void close() {
    closed = true;
    failure = "the client is closed";
    notifyAll();
  }

  /** Why the breaker is tripped; null while it is not. */
  @Nullable String failure() {
    return failure;
  }

  synchronized long calls() {
    return calls;
  }

  synchronized long timeouts() {
    return timeouts;
  }

  private void giveUp(long round) {
    finishStartUp();
    if (completed < round) {
      timeouts++;
      trip(timedOut());
    }
  }

  private void trip(String reason) {
    if (closed) {
      return;
    }
    if (failure == null) {
      LOG.warn("Degraded, so reads check storage: {}", reason);
    }
    failure = reason;
    startedAtTrip = started;
    notifyAll();
  }

  private void advance() {
    while (!pending.isEmpty() && isReached(pending.getFirst())) {
      Answer answer = pending.removeFirst();
      reached = answer;
      completed = answer.round.number;
      boolean healthy = completed > startedAtTrip && age(answer) <= timeout.toNanos() / 2;
      if (failure != null && healthy && !closed) {
        journal.doubtEverything();
        failure = null;
        LOG.info("Reading Kafka again, and caught up");
      }
      notifyAll();
    }
  }

  private boolean isReached(Answer answer) {
    return answer.ends.entrySet().stream()
        .allMatch(end -> positions.getOrDefault(end.getKey(), -1L) >= end.getValue());
  }

  private boolean proves(Answer answer, TopicPartition partition, long offset) {
    return age(answer) <= FRESH_NANOS
        && offset >= answer.ends.getOrDefault(partition, Long.MAX_VALUE);
  }

  private long age(Answer answer) {
    return ticker.nanos() - answer.round.sentAt;
  }

  private String timedOut() {
    return "could not catch up with Kafka within " + timeout.toMillis() + " ms";
  }
}
