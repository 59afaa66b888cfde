package dev.freshet.stack.events;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/**
 * One webhook subscription. As Event Grid does, it sends what has queued without waiting to fill a
 * batch, holds new events back while the endpoint fails, and gives up on the statuses that mean
 * "never". It retries within seconds, where Event Grid takes minutes to hours.
 */
public final class EventGrid implements AutoCloseable {
  private static final Set<Integer> NOT_RETRIED = Set.of(400, 401, 403, 413);
  private static final int MAX_BATCH = 250;
  private static final int MAX_BACKLOG = 100_000;
  private static final long RETRY_STEP_MILLIS = 250;
  private static final long MAX_RETRY_MILLIS = 2_000;

  private final BlockingQueue<BlobEvent> backlog = new LinkedBlockingQueue<>(MAX_BACKLOG);
  private final Thread sender = new Thread(this::sendUntilClosed, "event-grid");
  private final Webhook webhook;
  private final Consumer<String> warnings;

  private EventGrid(Webhook webhook, Consumer<String> warnings) {
    this.webhook = webhook;
    this.warnings = warnings;
  }

  /** Does the handshake and starts delivering. */
  public static EventGrid subscribe(Webhook webhook, Consumer<String> warnings)
      throws IOException, InterruptedException {
    webhook.validate();
    EventGrid grid = new EventGrid(webhook, warnings);
    grid.sender.setDaemon(true);
    grid.sender.start();
    return grid;
  }

  public void publish(BlobEvent event) {
    if (!backlog.offer(event)) {
      warnings.accept("Dropped an event: " + MAX_BACKLOG + " are waiting for the webhook");
    }
  }

  @Override
  public void close() {
    sender.interrupt();
  }

  private void sendUntilClosed() {
    try {
      while (true) {
        List<BlobEvent> batch = new ArrayList<>(List.of(backlog.take()));
        backlog.drainTo(batch, MAX_BATCH - 1);
        int attempts = 0;
        while (!settle(batch, attempts++)) {
          Thread.sleep(Math.min(attempts * RETRY_STEP_MILLIS, MAX_RETRY_MILLIS));
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** Tries once. Returns whether the batch is done with, delivered or not. */
  private boolean settle(List<BlobEvent> batch, int earlierAttempts) throws InterruptedException {
    String failure;
    try {
      int status = webhook.deliver(batch, earlierAttempts);
      if (Webhook.isSuccess(status)) {
        return true;
      }
      if (NOT_RETRIED.contains(status)) {
        warnings.accept("Dropped " + batch.size() + " events: the webhook answered " + status);
        return true;
      }
      failure = "status " + status;
    } catch (IOException e) {
      failure = e.getClass().getSimpleName();
    }
    if (earlierAttempts == 0) {
      warnings.accept("A delivery to the webhook failed (" + failure + "); retrying");
    }
    return false;
  }
}
