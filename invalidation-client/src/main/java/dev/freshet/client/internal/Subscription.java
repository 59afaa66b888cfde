package dev.freshet.client.internal;

import dev.freshet.client.ClientConfig;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Keeps one {@link Connection} going, whatever happens to it, until closed. */
final class Subscription {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 2_000;
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  private final ClientConfig config;
  private final Tracker tracker;
  private final Map<TopicPartition, Cursor> cursors = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = daemon("freshet-reader", this::run);
  private volatile @Nullable Connection connection;

  Subscription(ClientConfig config, Tracker tracker) {
    this.config = config;
    this.tracker = tracker;
  }

  /**
   * Makes a thread with the client's own class loader as its context loader. Kafka loads plug-ins
   * through that, and the one inherited from an engine may not see the client's jar.
   */
  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Subscription.class.getClassLoader());
    return thread;
  }

  void start() {
    thread.start();
  }

  void close() {
    tracker.barrier.close();
    closed.countDown();
    abortIfClosed();
    try {
      thread.join(CLOSE_WAIT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    long pause = FIRST_PAUSE_MILLIS;
    int history = config.replayRecords();
    try {
      do {
        Throwable failure = follow(history);
        if (closed.getCount() == 0) {
          return;
        }
        if (failure instanceof OffsetOutOfRangeException outOfRange) {
          failure = RecordsLostException.from(outOfRange.partitions());
        }
        boolean hadWorked = tracker.barrier.isCaughtUp();
        pause = hadWorked ? FIRST_PAUSE_MILLIS : Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
        tracker.connectionFailed(Failures.describe(config, failure));
        if (failure instanceof RecordsLostException lost) {
          history = lost.skipHistory ? 0 : config.replayRecords();
          cursors.clear();
          tracker.gap(String.valueOf(lost.getMessage()));
        }
      } while (!closed.await(pause, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      tracker.barrier.close();
    }
  }

  private Throwable follow(int history) {
    try {
      Connection next = new Connection(config, tracker, cursors);
      connection = next;
      abortIfClosed();
      return next.run(history);
    } catch (RuntimeException | Error e) {
      return e;
    }
  }

  private void abortIfClosed() {
    Connection current = connection;
    if (current != null && closed.getCount() == 0) {
      current.abort(new CancellationException());
    }
  }
}
