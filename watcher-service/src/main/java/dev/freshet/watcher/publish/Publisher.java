package dev.freshet.watcher.publish;

import dev.freshet.client.protocol.Message;
import dev.freshet.watcher.change.Changes;
import dev.freshet.watcher.support.Failures;
import dev.freshet.watcher.support.Loop;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes changes from any thread without blocking, and says when they are durable. */
public final class Publisher implements AutoCloseable {
  /*
   * Group commit, with no timer. One thread takes all that has queued, merges it by source, sends
   * it and waits for the broker; whatever arrives meanwhile is the next group. The queue is bounded
   * by counting paths from submission until their group ends. Past the bound, or past the timeout,
   * a submission fails, and its sender keeps the duty to deliver it.
   */

  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

  private record Submission(
      String source,
      Changes changes,
      List<Message> messages,
      int weight,
      long arrivalNanos,
      CompletableFuture<Void> durable) {}

  private final Topic topic;
  private final Duration timeout;
  private final int maxPendingPaths;
  private final Consumer<Message.DeltaCommit> onCommit;
  private final PublishMetrics metrics;
  private final BlockingQueue<Submission> queue = new LinkedBlockingQueue<>();
  private final AtomicInteger pendingPaths = new AtomicInteger();
  private final Loop loop;
  private volatile Optional<String> problem = Optional.of("not connected yet");

  /**
   * Prepares the publisher; {@link #start} runs it.
   *
   * @param onCommit hears of each Delta commit once that is durable, and must not block
   */
  public Publisher(
      Topic topic,
      Duration timeout,
      int maxPendingPaths,
      Consumer<Message.DeltaCommit> onCommit,
      MeterRegistry registry) {
    this.topic = topic;
    this.timeout = timeout;
    this.maxPendingPaths = maxPendingPaths;
    this.onCommit = onCommit;
    this.metrics = new PublishMetrics(registry, pendingPaths::get, () -> problem.isEmpty());
    this.loop =
        new Loop(
            "publisher", this::sendQueued, e -> LOG.error("Publishing failed", e), topic::close);
  }

  public void start() {
    loop.start();
  }

  /** Completes once Kafka has the changes, or fails within the timeout. It takes them over. */
  public CompletableFuture<Void> publish(String source, Changes changes) {
    if (changes.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    int weight = changes.size();
    int before = pendingPaths.getAndAdd(weight);
    // A submission larger than the whole buffer gets in when it is alone.
    if (before > 0 && before + weight > maxPendingPaths) {
      pendingPaths.addAndGet(-weight);
      return CompletableFuture.failedFuture(
          new RefusedException("the buffer is full (freshet.max-pending-paths)"));
    }
    return submit(source, changes, List.of(), weight);
  }

  /** Sends finished records behind all that was published before. Callers send one at a time. */
  public CompletableFuture<Void> send(List<Message> messages) {
    return submit("", new Changes(), messages, 0);
  }

  /** Why the last attempt to reach Kafka failed; empty if it succeeded. */
  public Optional<String> problem() {
    return problem;
  }

  public boolean isRunning() {
    return loop.isRunning();
  }

  @Override
  public void close() {
    loop.close();
  }

  private CompletableFuture<Void> submit(
      String source, Changes changes, List<Message> messages, int weight) {
    CompletableFuture<Void> durable = new CompletableFuture<>();
    queue.add(new Submission(source, changes, messages, weight, System.nanoTime(), durable));
    loop.wakeUp();
    return durable.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
  }

  private Duration sendQueued() throws InterruptedException {
    List<Submission> group = new ArrayList<>();
    queue.drainTo(group);
    int weight = group.stream().mapToInt(Submission::weight).sum();
    // A sender that timed out will deliver again, and a late heartbeat would mislead.
    group.removeIf(submission -> submission.durable().isDone());
    Optional<String> failure;
    try {
      failure = group.isEmpty() ? Optional.empty() : sendGroup(group);
    } finally {
      pendingPaths.addAndGet(-weight);
    }
    for (Submission submission : group) {
      if (failure.isPresent()) {
        submission.durable().completeExceptionally(new RefusedException(failure.get()));
      } else {
        metrics.acknowledged(submission.changes(), submission.arrivalNanos());
        submission.durable().complete(null);
      }
    }
    return timeout;
  }

  /** Returns why Kafka did not take the group, if it did not. */
  private Optional<String> sendGroup(List<Submission> group) throws InterruptedException {
    Map<String, Changes> bySource = new LinkedHashMap<>();
    for (Submission submission : group) {
      bySource
          .computeIfAbsent(submission.source(), s -> new Changes())
          .addAll(submission.changes());
    }
    List<Message> records = new ArrayList<>();
    Instant now = Instant.now();
    bySource.forEach(
        (source, changes) -> {
          changes.collapseCrowdedDirectories();
          records.addAll(Records.of(source, changes, now));
        });
    group.forEach(submission -> records.addAll(submission.messages()));
    try {
      topic.append(records);
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      metrics.failed();
      return report(Optional.of(Failures.describe(e)));
    }
    metrics.published(bySource.values(), records);
    for (Message record : records) {
      if (record instanceof Message.DeltaCommit commit && commit.description() == null) {
        onCommit.accept(commit);
      }
    }
    return report(Optional.empty());
  }

  private Optional<String> report(Optional<String> outcome) {
    if (!outcome.equals(problem)) {
      outcome.ifPresentOrElse(
          reason -> LOG.warn("Kafka takes no records: {}. Check freshet.kafka.*", reason),
          () -> LOG.info("Kafka takes records"));
    }
    problem = outcome;
    return outcome;
  }
}
