package dev.freshet.system.faults;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SequenceWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * All that happened in a run. Times are microseconds on one monotonic clock, that of the test's own
 * JVM, read before a call is made and after it returns.
 */
final class History {
  static final long NEVER = Long.MAX_VALUE;
  private static final long ORIGIN = System.nanoTime();

  /** The {@code number}th change of a file. Its event was dropped if it was never acknowledged. */
  record Change(Table table, int file, int number, long began, long written, long acknowledged) {
    Change acknowledgedAt(long time) {
      return new Change(table, file, number, began, written, time);
    }
  }

  record Read(String session, Table table, long began, long ended, Driver.Answer answer) {}

  record Fault(String kind, long began, long ended) {}

  final Queue<Change> changes = new ConcurrentLinkedQueue<>();
  final Queue<Read> reads = new ConcurrentLinkedQueue<>();
  final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

  static long now() {
    return (System.nanoTime() - ORIGIN) / 1000;
  }

  /** Writes one line of JSON for each entry. */
  void save(Path file) throws IOException {
    try (SequenceWriter lines =
        new ObjectMapper().writer().withRootValueSeparator("\n").writeValues(file.toFile())) {
      for (Collection<?> entries : List.of(faults, changes, reads)) {
        for (Object entry : entries) {
          lines.write(Map.of(entry.getClass().getSimpleName(), entry));
        }
      }
    }
  }
}
