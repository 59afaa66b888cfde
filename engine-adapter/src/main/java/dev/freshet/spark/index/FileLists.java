package dev.freshet.spark.index;

import dev.freshet.spark.scala.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;

/** The files that a scan would read. */
public final class FileLists {
  private FileLists() {}

  public static Stream<FileStatus> read(FileIndex index, PartitionFilter filter) {
    return Scala.list(
            index.listFiles(
                Scala.<Expression>seq(filter.conditions()), Scala.<Expression>seq(List.of())))
        .stream()
        .flatMap(partition -> Scala.list(partition.files()).stream())
        .map(FileStatusWithMetadata::fileStatus);
  }

  /** Names and lengths, which is all that an uncached scan takes from a listing. */
  static Map<Path, Long> of(FileIndex index, PartitionFilter filter) {
    Map<Path, Long> lengths = new HashMap<>();
    read(index, filter).forEach(file -> lengths.put(file.getPath(), file.getLen()));
    return lengths;
  }
}
