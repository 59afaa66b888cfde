package dev.freshet.spark.columns;

import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The distinct columns that some files have. It is filled once, and only read after that. */
final class FoundSchemas {
  /** The files that have the same columns. */
  record Kind(FileColumns columns, Path firstPath, long firstWritten, int files) {
    private Kind and(Kind other) {
      Path first = firstPath.compareTo(other.firstPath) <= 0 ? firstPath : other.firstPath;
      return new Kind(
          columns, first, Math.min(firstWritten, other.firstWritten), files + other.files);
    }
  }

  /** Equal columns are one object, so that a table of many partitions is summed quickly. */
  private final IdentityHashMap<FileColumns, Kind> kinds = new IdentityHashMap<>(2);

  private boolean settled = true;

  static FoundSchemas sum(Collection<FoundSchemas> parts) {
    FoundSchemas sum = new FoundSchemas();
    for (FoundSchemas part : parts) {
      part.kinds.forEach((columns, kind) -> sum.kinds.merge(columns, kind, Kind::and));
      sum.settled &= part.settled;
    }
    return sum;
  }

  void add(FileStatus file, FileColumns columns) {
    kinds.merge(
        columns, new Kind(columns, file.getPath(), file.getModificationTime(), 1), Kind::and);
  }

  /** Notes a file that storage refused, and that is to be tried again. */
  void unsettle() {
    settled = false;
  }

  /** Whether nothing is left to read, given the headers whose files must be read in full. */
  boolean isSettled(Predicate<List<String>> needsTypes) {
    return settled
        && kinds.keySet().stream().noneMatch(c -> c.types() == null && needsTypes.test(c.names()));
  }

  /** In the order of their first paths, so that every driver adds columns in the same order. */
  List<Kind> kinds() {
    return kinds.values().stream().sorted(Comparator.comparing(Kind::firstPath)).toList();
  }
}
