package dev.freshet.spark.files;

import dev.freshet.spark.statement.Statement;
import java.util.List;
import java.util.function.Supplier;

/** The files of a relation that Freshet repairs by path. Spark's own index is never changed. */
public interface TableFiles {
  /**
   * All of a table's files, as far as they are known.
   *
   * @param version equal for as long as no file changes
   */
  record Whole(Object version, Supplier<List<FileGroup>> groups) {}

  /**
   * What a new application would read.
   *
   * @param filters those of each place where the statement reads the relation
   */
  Inputs current(Statement statement, Supplier<List<PartitionFilter>> filters);

  /**
   * The files of every partition, to learn columns from. This leaves Spark's caches as they are.
   *
   * @param read without events, the partitions to check. The others are taken as last seen, until
   *     the maximum age.
   */
  Whole whole(Statement statement, PartitionFilter read);

  /** Whether a stream has begun to write here, so that Spark would now build another index. */
  boolean hasBecomeStreamOutput(Statement statement);
}
