package dev.freshet.client.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** The second connection: it finds where each partition ends, and that it is still the same log. */
final class Probe {
  /*
   * A leader that has just been elected may know a lower high watermark than its predecessor
   * acknowledged. It then answers OFFSET_NOT_AVAILABLE (KIP-207), which the consumer retries, so an
   * end offset covers every acknowledged record. One that runs backwards means lost records.
   *
   * Kafka's consumer carries its position over to a topic that was created again, and says nothing
   * if the new one has grown past it. But it cannot get there without new metadata. So after each
   * update of the reader's metadata, the last record applied is fetched again and compared. That
   * needs neither topic ids nor the admin API, which Event Hubs may lack.
   */

  private final Consumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Cursor> cursors;
  private final Duration timeout;
  private final AtomicLong doubts = new AtomicLong(1);
  private volatile long doubtsSettled;

  /** The reading thread advances the cursors. The probe only creates and reads them. */
  Probe(Consumer<byte[], byte[]> consumer, Map<TopicPartition, Cursor> cursors, Duration timeout) {
    this.consumer = consumer;
    this.cursors = cursors;
    this.timeout = timeout;
  }

  /** Notes that the reader's metadata was updated, so a topic may have been created again. */
  void doubt() {
    doubts.incrementAndGet();
  }

  /** Gives every partition that has no cursor one, at most {@code history} records from its end. */
  synchronized void placeCursors(Set<TopicPartition> partitions, int history) {
    consumer.assign(partitions);
    if (cursors.keySet().containsAll(partitions)) {
      return;
    }
    Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions, timeout);
    Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, timeout);
    for (TopicPartition partition : partitions) {
      long end = offsetOf(partition, ends);
      long start = Math.max(offsetOf(partition, starts), end - history);
      cursors.putIfAbsent(partition, new Cursor(start, end, null));
    }
  }

  /** Asks where each partition ends. This takes one round trip, and more after a {@link #doubt}. */
  synchronized Map<TopicPartition, Long> endOffsets() {
    Map<TopicPartition, Long> ends = endsBeyond(Map.copyOf(cursors));
    confirmSameLog();
    return ends;
  }

  /**
   * Throws {@link RecordsLostException} if a topic is no longer the one that was being read. It
   * asks the broker only if there was a {@link #doubt} since the last check.
   */
  void confirmSameLog() {
    if (doubtsSettled != doubts.get()) {
      compareAnchors();
    }
  }

  private synchronized void compareAnchors() {
    long raised = doubts.get();
    if (doubtsSettled == raised) {
      return;
    }
    Map<TopicPartition, Cursor> expected = Map.copyOf(cursors);
    // An earlier fetch may still be in flight. This request collects its answer, and unsubscribing
    // discards it, so that the records compared below are fetched anew.
    endsBeyond(expected);
    consumer.unsubscribe();
    consumer.assign(expected.keySet());
    consumer.pause(expected.keySet());
    Map<TopicPartition, Cursor> unconfirmed = new HashMap<>();
    expected.forEach(
        (partition, cursor) -> {
          ConsumerRecord<byte[], byte[]> anchor = cursor.anchor();
          consumer.seek(partition, anchor == null ? cursor.next() : anchor.offset());
          if (anchor != null) {
            unconfirmed.put(partition, cursor);
          }
        });
    consumer.resume(unconfirmed.keySet());
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!unconfirmed.isEmpty()) {
      long remaining = deadline - System.nanoTime();
      if (remaining <= 0) {
        throw new TimeoutException("no record from " + unconfirmed.keySet());
      }
      for (var record : consumer.poll(Duration.ofNanos(remaining))) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        Cursor cursor = unconfirmed.remove(partition);
        if (cursor != null && !cursor.isAnchor(record)) {
          throw RecordsLostException.from(partition);
        }
        consumer.pause(List.of(partition));
      }
    }
    doubtsSettled = raised;
  }

  private Map<TopicPartition, Long> endsBeyond(Map<TopicPartition, Cursor> reachedBefore) {
    Map<TopicPartition, Long> ends = consumer.endOffsets(reachedBefore.keySet(), timeout);
    reachedBefore.forEach(
        (partition, cursor) -> {
          if (offsetOf(partition, ends) < cursor.next()) {
            throw RecordsLostException.from(partition);
          }
        });
    return ends;
  }

  private static long offsetOf(TopicPartition partition, Map<TopicPartition, Long> offsets) {
    Long offset = offsets.get(partition);
    if (offset == null) {
      throw new IllegalStateException("the broker gave no offset for " + partition);
    }
    return offset;
  }
}
