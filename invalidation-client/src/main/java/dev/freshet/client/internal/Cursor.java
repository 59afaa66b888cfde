package dev.freshet.client.internal;

import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Where the client stands in one partition.
 *
 * @param next the offset to read next
 * @param historyEnd the end offset when reading began
 * @param anchor the last record applied; a log that still holds it is the same log
 */
record Cursor(long next, long historyEnd, @Nullable ConsumerRecord<byte[], byte[]> anchor) {

  boolean isAnchor(ConsumerRecord<byte[], byte[]> record) {
    return anchor != null
        && anchor.offset() == record.offset()
        && anchor.timestamp() == record.timestamp()
        && Arrays.equals(anchor.value(), record.value());
  }
}
