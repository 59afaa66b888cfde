package dev.freshet.client.internal;

import dev.freshet.client.ClientConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** One attempt to follow the topics: a reader and a probe, which fail and are replaced together. */
final class Connection {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration TOPIC_RETRY = Duration.ofMillis(500);
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(4);

  private final ClientConfig config;
  private final Tracker tracker;
  private final Map<TopicPartition, Cursor> cursors;
  private final Duration timeout;
  private final Consumer<byte[], byte[]> probeConsumer;
  private final Probe probe;
  private final Consumer<byte[], byte[]> reader;
  private final AtomicReference<Throwable> firstFailure = new AtomicReference<>();

  /**
   * Tells the probe when the reader's metadata is updated. It is a deserializer because Kafka
   * passes these updates to its plug-ins, and the consumer has no callback for them.
   */
  private static final class MetadataHook extends ByteArrayDeserializer
      implements ClusterResourceListener {
    private final Probe probe;

    MetadataHook(Probe probe) {
      this.probe = probe;
    }

    @Override
    public void onUpdate(ClusterResource cluster) {
      probe.doubt();
    }
  }

  /** Resumes from {@code cursors}, and moves them on. */
  Connection(ClientConfig config, Tracker tracker, Map<TopicPartition, Cursor> cursors) {
    this.config = config;
    this.tracker = tracker;
    this.cursors = cursors;
    // A short barrier timeout should trip the breaker, not make it impossible to connect.
    this.timeout =
        config.barrierTimeout().compareTo(SHORTEST_TIMEOUT) > 0
            ? config.barrierTimeout()
            : SHORTEST_TIMEOUT;
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    this.probeConsumer = new KafkaConsumer<>(KafkaSettings.probe(config), bytes, bytes);
    this.probe = new Probe(probeConsumer, cursors, timeout);
    try {
      this.reader =
          new KafkaConsumer<>(KafkaSettings.reader(config), bytes, new MetadataHook(probe));
    } catch (RuntimeException e) {
      close(probeConsumer);
      throw e;
    }
  }

  /** Follows the topics on this thread until something fails, then closes and returns the cause. */
  Throwable run(int history) {
    CompletableFuture<Void> probingEnded = new CompletableFuture<>();
    Thread prober = Subscription.daemon("freshet-probe", () -> probeUntilFailure(probingEnded));
    try {
      Set<TopicPartition> partitions = assign(history);
      prober.start();
      while (firstFailure.get() == null) {
        read(partitions);
      }
    } catch (RuntimeException | Error e) {
      abort(e);
    }
    if (prober.getState() != Thread.State.NEW) {
      prober.interrupt();
      probingEnded.join();
    }
    close(reader);
    close(probeConsumer);
    return Objects.requireNonNull(firstFailure.get());
  }

  /** Ends {@link #run} from any thread. */
  void abort(Throwable cause) {
    if (firstFailure.compareAndSet(null, cause)) {
      reader.wakeup();
      probeConsumer.wakeup();
    }
  }

  private Set<TopicPartition> assign(int history) {
    Set<TopicPartition> partitions = awaitTopics();
    if (!partitions.containsAll(cursors.keySet())) {
      throw RecordsLostException.from(config.topics());
    }
    if (!cursors.isEmpty() && partitions.size() > cursors.size()) {
      tracker.gap("the partitions are now " + partitions);
    }
    probe.placeCursors(partitions, history);
    reader.assign(partitions);
    cursors.forEach((partition, cursor) -> reader.seek(partition, cursor.next()));
    reportPositions();
    // A heartbeat counts as fresh only if it follows a round. Run one before reading, so that the
    // first new heartbeat counts.
    runRound();
    return partitions;
  }

  private void read(Set<TopicPartition> partitions) {
    ConsumerRecords<byte[], byte[]> records = poll();
    if (!partitions().equals(partitions)) {
      throw new IllegalStateException("the number of partitions changed");
    }
    probe.confirmSameLog();
    records
        .nextOffsets()
        .forEach((partition, next) -> apply(partition, records.records(partition), next.offset()));
    if (!records.nextOffsets().isEmpty()) {
      reportPositions();
    }
    tracker.review();
  }

  private ConsumerRecords<byte[], byte[]> poll() {
    try {
      return reader.poll(POLL);
    } catch (KafkaException | LinkageError e) {
      // Kafka throws its plain exception for a batch that is corrupt or in a codec that we lack.
      if (e instanceof LinkageError || e.getClass() == KafkaException.class) {
        throw new RecordsLostException("a batch of records is unreadable: " + e.getMessage(), true);
      }
      throw e;
    }
  }

  private void apply(
      TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records, long next) {
    Cursor cursor = cursors.get(partition);
    if (cursor != null) {
      tracker.apply(records, cursor.historyEnd());
      var anchor = records.isEmpty() ? cursor.anchor() : records.get(records.size() - 1);
      cursors.put(partition, new Cursor(next, cursor.historyEnd(), anchor));
    }
  }

  private void reportPositions() {
    Map<TopicPartition, Long> positions = new HashMap<>();
    cursors.forEach((partition, cursor) -> positions.put(partition, cursor.next()));
    tracker.barrier.applied(positions);
  }

  /**
   * Waits until every topic exists. Failing instead would create new consumers for each retry, and
   * each would log all its settings again.
   */
  private Set<TopicPartition> awaitTopics() {
    while (true) {
      try {
        return partitions();
      } catch (UnknownTopicOrPartitionException e) {
        tracker.connectionFailed(Failures.describe(config, e));
        LockSupport.parkNanos(TOPIC_RETRY.toNanos());
      }
    }
  }

  /**
   * The partitions of all topics. Once the reader has an assignment, this uses its cached metadata
   * and costs no request.
   */
  private Set<TopicPartition> partitions() {
    Set<TopicPartition> partitions = new HashSet<>();
    for (String topic : config.topics()) {
      List<PartitionInfo> found = reader.partitionsFor(topic, timeout);
      if (found.isEmpty()) {
        throw new UnknownTopicOrPartitionException("the topic " + topic + " does not exist");
      }
      found.forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
    }
    return partitions;
  }

  private void probeUntilFailure(CompletableFuture<Void> ended) {
    try {
      while (firstFailure.get() == null) {
        tracker.barrier.awaitDemand();
        runRound();
        if (tracker.barrier.stalledFor(timeout)) {
          throw new TimeoutException("the broker holds records, but none arrive");
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      abort(e);
    } finally {
      ended.complete(null);
    }
  }

  private void runRound() {
    Barrier.Round round = tracker.barrier.startRound();
    tracker.barrier.answered(round, probe.endOffsets());
  }

  private static void close(Consumer<?, ?> consumer) {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
