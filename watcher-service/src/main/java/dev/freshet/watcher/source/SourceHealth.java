package dev.freshet.watcher.source;

import dev.freshet.client.protocol.Message;
import dev.freshet.client.protocol.Recovery;
import dev.freshet.watcher.config.SourceConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this replica knows about whether one source hears every change. Thread-safe. */
public final class SourceHealth {
  private static final Logger LOG = LoggerFactory.getLogger(SourceHealth.class);

  private final SourceConfig config;
  private final LongSupplier nanoTime;
  private final Runnable onNews;

  // All guarded by this.
  private Optional<String> failure = Optional.empty();
  private @Nullable Long dueNanos;
  private @Nullable Long refusalNanos;
  private @Nullable Long promptEventNanos;
  private boolean awaitingPromptEvent = true;
  private Optional<String> canaryProblem = Optional.empty();
  private boolean verified;

  /**
   * Starts out healthy.
   *
   * @param onNews runs when engines should hear a heartbeat sooner than the next regular one
   */
  public SourceHealth(SourceConfig config, LongSupplier nanoTime, Runnable onNews) {
    this.config = config;
    this.nanoTime = nanoTime;
    this.onNews = onNews;
  }

  public SourceConfig config() {
    return config;
  }

  /** A source that pulls has heard nothing until its first read. */
  public synchronized void starting() {
    failure = Optional.of("starting");
  }

  /** The source has passed on all there is, and is overdue unless it says so again in time. */
  public synchronized void caughtUp(Duration nextWithin) {
    boolean recovered = problem().isPresent();
    if (failure.isPresent()) {
      LOG.info("Source {} is up to date", config.name());
    }
    failure = Optional.empty();
    dueNanos = nanoTime.getAsLong() + nextWithin.toNanos();
    if (recovered) {
      onNews.run();
    }
  }

  /** The source may be missing changes until it has caught up again. */
  public synchronized void failed(String reason) {
    if (!failure.equals(Optional.of(reason))) {
      LOG.warn("Source {} is unhealthy: {}", config.name(), reason);
      failure = Optional.of(reason);
      onNews.run();
    }
  }

  /** A delivery was sent back, after which Event Grid may hold back even new events. */
  public synchronized void refused() {
    refusalNanos = nanoTime.getAsLong();
    if (!awaitingPromptEvent || promptEventNanos == null) {
      onNews.run();
    }
    awaitingPromptEvent = true;
  }

  /** An event came soon after its change, so nothing is being held back. */
  public synchronized void promptEvent() {
    promptEventNanos = nanoTime.getAsLong();
    if (awaitingPromptEvent) {
      awaitingPromptEvent = false;
      onNews.run();
    }
  }

  /** The canary's verdict: it came back lately, or it is overdue, or neither is known yet. */
  public synchronized void canary(boolean cameBack, Optional<String> problem) {
    if (cameBack != verified || !problem.equals(canaryProblem)) {
      problem.ifPresent(reason -> LOG.warn("Source {} is unhealthy: {}", config.name(), reason));
      verified = cameBack;
      canaryProblem = problem;
      onNews.run();
    }
  }

  /** Why the source is unhealthy; empty if it is healthy. */
  public synchronized Optional<String> problem() {
    if (failure.isEmpty() && dueNanos != null && nanoTime.getAsLong() - dueNanos > 0) {
      return Optional.of("overdue: it has not caught up in time");
    }
    return failure.or(() -> canaryProblem);
  }

  public synchronized boolean isVerified() {
    return verified;
  }

  /** The present state, for engines. */
  public synchronized Message.Heartbeat heartbeat(String instance, boolean leaving) {
    Optional<String> problem = problem();
    return new Message.Heartbeat(
        config.name(),
        Instant.now(),
        instance,
        config.type(),
        config.prefixes(),
        problem.isEmpty(),
        problem.orElse(""),
        verified,
        leaving,
        new Recovery(config.holdOff(), since(refusalNanos), since(promptEventNanos)));
  }

  private @Nullable Duration since(@Nullable Long nanos) {
    return nanos == null ? null : Duration.ofNanos(nanoTime.getAsLong() - nanos);
  }
}
