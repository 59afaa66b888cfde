package dev.freshet.watcher.source.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.util.BinaryData;
import com.azure.storage.queue.QueueAsyncClient;
import com.azure.storage.queue.QueueServiceAsyncClient;
import com.azure.storage.queue.models.QueueErrorCode;
import com.azure.storage.queue.models.QueueMessageItem;
import com.azure.storage.queue.models.QueueStorageException;
import dev.freshet.watcher.config.SourceConfig;
import dev.freshet.watcher.decode.EventDecoder;
import dev.freshet.watcher.decode.InvalidBodyException;
import dev.freshet.watcher.source.DeliveryOutcome;
import dev.freshet.watcher.source.Intake;
import dev.freshet.watcher.source.Source;
import dev.freshet.watcher.storage.StorageAccounts;
import dev.freshet.watcher.support.Failures;
import dev.freshet.watcher.support.Loop;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads a Storage Queue, and deletes a message only once Kafka has what it said. */
public final class QueueSource implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(QueueSource.class);

  /** The most that the service hands out at once. */
  private static final int BATCH_SIZE = 32;

  /** Short, so that what a killed replica held returns before engines stop missing that replica. */
  private static final Duration VISIBILITY = Duration.ofSeconds(10);

  private static final Duration MAX_WAIT_IN_QUEUE = Duration.ofSeconds(30);
  private static final Duration TIME_FOR_A_BATCH = Duration.ofSeconds(12);
  private static final Duration NEVER_EXPIRES = Duration.ofSeconds(-1);
  private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/=\\s]+");

  private final Intake intake;
  private final SourceConfig.Queue config;
  private final StorageAccounts accounts;
  private final Loop loop;

  // Both belong to the loop's thread.
  private @Nullable QueueServiceAsyncClient service;

  /** Kept across failures: while these are invisible, an empty queue would look like good news. */
  private List<QueueMessageItem> unpublished = List.of();

  public QueueSource(Intake intake, SourceConfig.Queue config, StorageAccounts accounts) {
    this.intake = intake;
    this.config = config;
    this.accounts = accounts;
    this.loop =
        new Loop(
            "queue-" + intake.config().name(),
            this::readBatch,
            e -> intake.health().failed("queue " + config.queue() + ": " + Failures.describe(e)));
    intake.health().starting();
  }

  @Override
  public Loop loop() {
    return loop;
  }

  private Duration readBatch() throws ExecutionException, InterruptedException {
    QueueAsyncClient queue = queue(config.queue());
    if (unpublished.isEmpty()) {
      unpublished =
          requireNonNull(queue.receiveMessages(BATCH_SIZE, VISIBILITY).collectList().block());
    }
    List<QueueMessageItem> batch = unpublished;
    EventDecoder decoder = intake.decoder();
    List<QueueMessageItem> poison = batch.stream().filter(m -> !decode(m, decoder)).toList();
    intake.accept(decoder.delivery()).get();
    unpublished = List.of();
    intake.count(DeliveryOutcome.ACCEPTED, batch.size() - poison.size());

    Flux.fromIterable(batch)
        .flatMapDelayError(
            message ->
                (poison.contains(message) ? setAside(message) : Mono.<Void>empty())
                    .then(delete(queue, message)),
            BATCH_SIZE,
            1)
        .blockLast();

    if (!batch.isEmpty() && batch.stream().allMatch(this::waitedTooLong)) {
      intake.health().failed("working off a backlog");
    } else {
      intake.health().caughtUp(config.interval().plus(TIME_FOR_A_BATCH));
    }
    return batch.isEmpty() ? config.interval() : Duration.ZERO;
  }

  /** Event Grid has been seen to write both plain JSON and Base64. */
  private static boolean decode(QueueMessageItem message, EventDecoder decoder) {
    byte[] body = message.getBody() == null ? new byte[0] : message.getBody().toBytes();
    try {
      decoder.read(BASE64.matcher(new String(body, UTF_8)).matches() ? fromBase64(body) : body);
      return true;
    } catch (InvalidBodyException e) {
      LOG.warn("Setting aside queue message {}, which holds no events", message.getMessageId());
      return false;
    }
  }

  private static byte[] fromBase64(byte[] body) {
    try {
      return Base64.getMimeDecoder().decode(body);
    } catch (IllegalArgumentException notBase64) {
      return body;
    }
  }

  /** Both times are the service's, so this machine's clock does not matter. */
  private boolean waitedTooLong(QueueMessageItem message) {
    Duration waited =
        Duration.between(
            message.getInsertionTime(), message.getTimeNextVisible().minus(VISIBILITY));
    return waited.compareTo(MAX_WAIT_IN_QUEUE.plus(config.interval())) > 0;
  }

  private Mono<Void> setAside(QueueMessageItem message) {
    QueueAsyncClient poison = queue(config.poisonQueue());
    BinaryData body = requireNonNullElse(message.getBody(), BinaryData.fromString(""));
    Mono<?> send = Mono.defer(() -> poison.sendMessageWithResponse(body, null, NEVER_EXPIRES));
    return send.then()
        .onErrorResume(
            e -> hasCode(e, QueueErrorCode.QUEUE_NOT_FOUND),
            missing -> poison.createIfNotExists().then(send).then())
        .doOnSuccess(done -> intake.count(DeliveryOutcome.POISONED, 1));
  }

  /** A message that became visible again meanwhile now belongs to whoever received it next. */
  private static Mono<Void> delete(QueueAsyncClient queue, QueueMessageItem message) {
    return queue
        .deleteMessage(message.getMessageId(), message.getPopReceipt())
        .onErrorComplete(
            e ->
                hasCode(e, QueueErrorCode.MESSAGE_NOT_FOUND)
                    || hasCode(e, QueueErrorCode.POP_RECEIPT_MISMATCH));
  }

  private static boolean hasCode(Throwable failure, QueueErrorCode code) {
    return failure instanceof QueueStorageException e && code.equals(e.getErrorCode());
  }

  private QueueAsyncClient queue(String name) {
    if (service == null) {
      service = accounts.queueService(config.account());
    }
    return service.getQueueAsyncClient(name);
  }
}
