package dev.freshet.client.internal;

import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Where the client stands in one partition.
 *
 * @param next the offset to read next
 * @param historyEnd the end offset when reading began; records before it are replayed history
 * @param anchor the last record applied. If its offset later holds another record, the topic was
 *     created again or truncated.
 */
record Cursor(long next, long historyEnd, @Nullable ConsumerRecord<byte[], byte[]> anchor) {

  boolean isAnchor(ConsumerRecord<byte[], byte[]> record) {
    return anchor != null
        && anchor.offset() == record.offset()
        && anchor.timestamp() == record.timestamp()
        && Arrays.equals(anchor.value(), record.value());
  }
}
