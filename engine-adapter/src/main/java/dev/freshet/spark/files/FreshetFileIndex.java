package dev.freshet.spark.files;

import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.listing.Listing;
import dev.freshet.spark.listing.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.execution.datasources.PartitionPath;
import org.apache.spark.sql.execution.datasources.PartitionSpec;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.collection.mutable.LinkedHashMap;

/** One version of a relation's files, which never changes. */
final class FreshetFileIndex extends PartitioningAwareFileIndex {
  private final FileIndex sparks;
  private final FileTree tree;
  private final PartitionSpec partitions;
  private volatile @Nullable Seq<FileStatus> files;
  private volatile long bytes = -1;

  /** Takes the partitions if they are known, and else discovers them. */
  FreshetFileIndex(
      SparkSession session,
      FileIndex sparks,
      Map<String, String> parameters,
      Option<StructType> userSchema,
      FileTree tree,
      @Nullable PartitionSpec partitions) {
    super(session, parameters, userSchema, NoopCache$.MODULE$);
    this.sparks = sparks;
    this.tree = tree;
    this.partitions = partitions != null ? partitions : inferPartitioning();
  }

  FileTree tree() {
    return tree;
  }

  /** The files that a scan of everything reads, by partition. */
  List<FileGroup> groups() {
    if (partitions.partitionColumns().isEmpty()) {
      return List.of(FileGroup.of(this));
    }
    List<FileGroup> groups = new ArrayList<>();
    for (PartitionPath partition : Scala.list(partitions.partitions())) {
      Scala.optional(tree.byDirectory().get(partition.path()))
          .ifPresent(
              held ->
                  groups.add(
                      new FileGroup(
                          held, () -> Arrays.stream(held).filter(this::matchPathPattern))));
    }
    return groups;
  }

  @Override
  public Seq<Path> rootPaths() {
    return tree.roots();
  }

  @Override
  public PartitionSpec partitionSpec() {
    return partitions;
  }

  /** Spark asks this only whether a root is a file, once {@link #allFiles} is overridden. */
  @Override
  public LinkedHashMap<Path, FileStatus> leafFiles() {
    return tree.rootFiles();
  }

  @Override
  public Map<Path, FileStatus[]> leafDirToChildrenFiles() {
    return tree.byDirectory();
  }

  @Override
  public Seq<FileStatus> allFiles() {
    Seq<FileStatus> known = files;
    if (known == null) {
      boolean nested = recursiveFileLookup() || partitions.partitions().nonEmpty();
      List<Listing> listings = tree.listings();
      List<FileStatus> read = new ArrayList<>();
      for (int i = 0; i < listings.size(); i++) {
        Storage storage = listings.get(i).storage();
        tree.contents().get(i).directories().entrySet().stream()
            .filter(entry -> nested || storage.baseOf(entry.getKey()).equals(entry.getKey()))
            .forEach(entry -> read.addAll(entry.getValue().files()));
      }
      read.removeIf(file -> !matchPathPattern(file));
      // Spark itself reads a file twice if two flat roots name it.
      known =
          Scala.<FileStatus>seq(nested && listings.size() > 1 ? new LinkedHashSet<>(read) : read);
      files = known;
    }
    return known;
  }

  @Override
  public long sizeInBytes() {
    if (bytes < 0) {
      bytes = super.sizeInBytes();
    }
    return bytes;
  }

  /** A lookup turns to Spark's own index once that has been refreshed. */
  @Override
  public void refresh() {
    sparks.refresh();
  }
}
