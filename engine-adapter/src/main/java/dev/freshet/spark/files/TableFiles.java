package dev.freshet.spark.files;

import dev.freshet.spark.statement.Statement;
import java.util.List;
import java.util.function.Supplier;

/** The files of a relation that Freshet repairs by path. Spark's own index is never changed. */
public interface TableFiles {
  /**
   * All of a table's files.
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

  /** Every file of every partition. This leaves Spark's caches as they are. */
  Whole whole(Statement statement);
}
