package dev.freshet.spark.columns;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What some files hold. It is filled once, and only read after that. */
final class FoundSchemas {
  private final IdentityHashMap<StructType, Path> firstPaths = new IdentityHashMap<>(2);
  private long oldest = Long.MAX_VALUE;
  private boolean complete = true;

  static FoundSchemas sum(Collection<FoundSchemas> parts) {
    FoundSchemas sum = new FoundSchemas();
    for (FoundSchemas part : parts) {
      part.firstPaths.forEach(sum::add);
      sum.oldest = Math.min(sum.oldest, part.oldest);
      sum.complete &= part.complete;
    }
    return sum;
  }

  /** Takes null for a file that could not be read. */
  void add(FileStatus file, @Nullable List<StructType> schemas) {
    oldest = Math.min(oldest, file.getModificationTime());
    if (schemas == null) {
      complete = false;
    } else {
      schemas.forEach(schema -> add(schema, file.getPath()));
    }
  }

  private void add(StructType schema, Path path) {
    firstPaths.merge(schema, path, (a, b) -> a.compareTo(b) <= 0 ? a : b);
  }

  /** The distinct schemas, in the order of the first path that has each. */
  List<StructType> schemas() {
    return firstPaths.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .distinct()
        .toList();
  }

  /** When the oldest file was written. */
  long oldest() {
    return oldest;
  }

  /** False if a file could not be read, so that the next query tries again. */
  boolean isComplete() {
    return complete;
  }
}
