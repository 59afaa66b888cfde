package dev.freshet.spark.files;

import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.execution.datasources.FileIndex;

/**
 * Some of a table's files, usually one partition's.
 *
 * @param identity the same object for as long as none of them changes
 */
public record FileGroup(Object identity, Supplier<Stream<FileStatus>> files) {
  /** All that an index holds. Its identity is new, as keeping the index would keep its session. */
  static FileGroup of(FileIndex index) {
    return new FileGroup(new Object(), () -> FileLists.read(index, PartitionFilter.NONE));
  }
}
