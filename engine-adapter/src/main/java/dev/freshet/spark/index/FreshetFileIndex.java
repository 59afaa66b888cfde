package dev.freshet.spark.index;

import dev.freshet.spark.listing.Contents;
import dev.freshet.spark.listing.Directory;
import dev.freshet.spark.listing.Listing;
import dev.freshet.spark.listing.Storage;
import dev.freshet.spark.scala.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.execution.datasources.PartitionSpec;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.collection.mutable.LinkedHashMap;

/**
 * One version of a relation's files, which never changes: a running query keeps what it started
 * with. Building it costs by the directory, not by the file.
 */
final class FreshetFileIndex extends PartitioningAwareFileIndex {
  private final List<Listing> listings;
  private final List<Contents> contents;
  private final Seq<Path> roots;
  private final scala.collection.immutable.Map<Path, FileStatus[]> byDirectory;
  private final LinkedHashMap<Path, FileStatus> rootFiles = new LinkedHashMap<>();
  private final PartitionSpec partitions;
  private volatile @Nullable Seq<FileStatus> files;
  private volatile long bytes = -1;

  /** Takes the partitions if they are known, and else discovers them. */
  FreshetFileIndex(
      SparkSession session,
      scala.collection.immutable.Map<String, String> parameters,
      Option<StructType> userSchema,
      List<Listing> listings,
      List<Contents> contents,
      @Nullable PartitionSpec partitions) {
    super(session, parameters, userSchema, NoopCache$.MODULE$);
    this.listings = listings;
    this.contents = contents;
    Set<Path> bases = new LinkedHashSet<>();
    Map<Path, List<Directory>> directories = new HashMap<>();
    for (int i = 0; i < listings.size(); i++) {
      Storage storage = listings.get(i).storage();
      Map<String, Directory> found = contents.get(i).directories();
      found.keySet().stream()
          .map(storage::baseOf)
          .distinct()
          .map(storage::resolve)
          .forEach(bases::add);
      if (found.isEmpty()) {
        bases.add(storage.root());
      }
      for (Directory directory : found.values()) {
        directories.computeIfAbsent(directory.path(), path -> new ArrayList<>(1)).add(directory);
      }
      FileStatus rootFile = contents.get(i).rootFile();
      if (rootFile != null) {
        rootFiles.put(storage.root(), rootFile);
      }
    }
    this.roots = Scala.seq(bases);
    Map<Path, FileStatus[]> merged = new HashMap<>();
    directories.forEach((path, views) -> merged.put(path, union(views)));
    this.byDirectory = Scala.map(merged);
    this.partitions = partitions != null ? partitions : inferPartitioning();
  }

  /** Roots may overlap. Statuses are equal when their paths are. */
  private static FileStatus[] union(List<Directory> views) {
    return views.size() == 1
        ? views.get(0).files().toArray(new FileStatus[0])
        : views.stream()
            .flatMap(view -> view.files().stream())
            .distinct()
            .toArray(FileStatus[]::new);
  }

  List<Contents> contents() {
    return contents;
  }

  @Override
  public Seq<Path> rootPaths() {
    return roots;
  }

  @Override
  public PartitionSpec partitionSpec() {
    return partitions;
  }

  /** Spark asks this only whether a root is a file, once {@link #allFiles} is overridden. */
  @Override
  public LinkedHashMap<Path, FileStatus> leafFiles() {
    return rootFiles;
  }

  @Override
  public scala.collection.immutable.Map<Path, FileStatus[]> leafDirToChildrenFiles() {
    return byDirectory;
  }

  @Override
  public Seq<FileStatus> allFiles() {
    Seq<FileStatus> known = files;
    if (known == null) {
      boolean nested = recursiveFileLookup() || partitions.partitionColumns().nonEmpty();
      List<FileStatus> read = new ArrayList<>();
      for (int i = 0; i < listings.size(); i++) {
        Storage storage = listings.get(i).storage();
        contents.get(i).directories().entrySet().stream()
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

  /** Does nothing: a refresh goes to Spark's own index, which stays in the analysed plan. */
  @Override
  public void refresh() {}

  /** Lets Spark reuse an exchange between two reads of one path. The relation has the options. */
  @Override
  public boolean equals(Object other) {
    return other instanceof FreshetFileIndex that
        && listings.equals(that.listings)
        && contents.equals(that.contents);
  }

  @Override
  public int hashCode() {
    return contents.hashCode();
  }
}
