package dev.freshet.spark.files;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.client.protocol.Location;
import dev.freshet.spark.interop.Internals;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.listing.Directory;
import dev.freshet.spark.listing.Listing;
import dev.freshet.spark.shim.SourceOptions;
import dev.freshet.spark.statement.Statement;
import dev.freshet.spark.statement.StorageMonitor;
import dev.freshet.spark.support.Caches;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusCache;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.PartitionPath;
import org.apache.spark.sql.execution.datasources.PartitionSpec;
import org.apache.spark.sql.internal.SessionState;
import scala.Option;

/** A relation whose partitions the metastore lists. Each partition has a listing of its own. */
public final class CatalogPartitions implements TableFiles {
  /** Spark lists a metastore's partitions without the table's options, such as pathGlobFilter. */
  private static final scala.collection.immutable.Map<String, String> NO_OPTIONS =
      Scala.map(Map.<String, String>of());

  /** What one of Spark's indexes needs from one lookup to the next. */
  static final class Memory {
    final Optional<Location> root;
    final Roots roots;
    final Cache<Path, Listing> listings = Caches.builder().softValues().build();

    /** Where each entry that Freshet has put in Spark's cache of files came from. */
    final Cache<FileStatus[], Snapshot> givenToSpark = Caches.builder().weakKeys().build();

    volatile WeakReference<PinnedPartitions> pins = new WeakReference<>(null);
    volatile WeakReference<FreshetCatalogIndex> index = new WeakReference<>(null);

    Memory(StorageMonitor monitor, CatalogFileIndex stock) {
      root = monitor.locate(new Path(stock.table().location()));
      roots = new Roots(monitor, stock.hadoopConf(), SourceOptions.hiddenNames(NO_OPTIONS));
    }
  }

  /** The partitions that some filters select, and the files of those that Freshet covers. */
  record Selected(List<PartitionPath> partitions, Map<Path, Snapshot> files) {}

  private final SparkSession session;
  private final CatalogFileIndex stock;
  private final CatalogTable table;
  private final Memory memory;

  CatalogPartitions(SparkSession session, CatalogFileIndex stock, Memory memory) {
    this.session = session;
    this.stock = stock;
    this.table = stock.table();
    this.memory = memory;
  }

  /** Reads no partition yet, because Spark leaves that until it knows the query's filters. */
  @Override
  public Inputs current(Statement statement, Supplier<List<PartitionFilter>> filters) {
    memory.root.ifPresent(root -> statement.mustCheckStorage(root, root));
    PinnedPartitions pins = memory.pins.get();
    if (pins == null || !pins.areCurrent(statement)) {
      pins = new PinnedPartitions(memory, sparksCache());
      memory.pins = new WeakReference<>(pins);
    }
    return new PartitionedFiles(this, pins, statement);
  }

  @Override
  public Whole whole(Statement statement) {
    Selected all = selectNow(statement, List.of());
    return new Whole(all, () -> groups(all));
  }

  /** Whether Spark's own index would give a query other files than storage holds. */
  public boolean sparkIsBehind(Statement statement, PartitionFilter filter) {
    List<CatalogTablePartition> registered = registered(filter.conditions());
    if (!unregistered(statement, filter.conditions(), registered).isEmpty()) {
      return true;
    }
    FileStatusCache sparks = sparksCache();
    List<PartitionPath> listedBySpark =
        paths(registered).stream().filter(p -> sparks.getLeafFiles(p.path()).isDefined()).toList();
    return Snapshot.of(statement, listings(statement, listedBySpark), memory.root, any -> false)
        .entrySet()
        .stream()
        .anyMatch(
            now ->
                Scala.optional(sparks.getLeafFiles(now.getKey()))
                    .filter(
                        old ->
                            !FileLists.scanAlike(List.of(old), now.getValue().contents().files()))
                    .isPresent());
  }

  /** The partitions and their files as they are now, whatever any lookup has read. */
  Selected selectNow(Statement statement, List<Expression> filters) {
    List<PartitionPath> partitions = partitions(statement, filters);
    return new Selected(
        partitions,
        Snapshot.of(statement, listings(statement, partitions), memory.root, any -> false));
  }

  List<PartitionPath> partitions(Statement statement, List<Expression> filters) {
    List<CatalogTablePartition> selected = registered(filters);
    selected.addAll(unregistered(statement, filters, selected));
    return paths(selected);
  }

  private List<CatalogTablePartition> registered(List<Expression> filters) {
    SessionState state = session.sessionState();
    return Scala.list(
        ExternalCatalogUtils.listPartitionsByFilter(
            state.conf(), state.catalog(), table, Scala.<Expression>seq(filters)));
  }

  private List<CatalogTablePartition> unregistered(
      Statement statement, List<Expression> filters, List<CatalogTablePartition> registered) {
    if (!Scala.flag(table.properties(), "discover.partitions") || memory.root.isEmpty()) {
      return List.of();
    }
    List<String> glob = Collections.nCopies(table.partitionColumnNames().size(), "*=*");
    Listing directories = listing(new Path(table.location()), glob).orElseThrow();
    return new UnregisteredPartitions(table, timeZone(), statement.monitor().warnings())
        .find(statement, directories, filters, registered);
  }

  private List<PartitionPath> paths(List<CatalogTablePartition> partitions) {
    String timeZone = timeZone();
    return partitions.stream()
        .map(
            partition ->
                new PartitionPath(
                    partition.toRow(table.partitionSchema(), timeZone),
                    memory.roots.qualify(new Path(partition.location()))))
        .toList();
  }

  private String timeZone() {
    return session.sessionState().conf().sessionLocalTimeZone();
  }

  /** The listings of those partitions that are in Azure storage and not excluded. */
  List<Listing> listings(Statement statement, List<PartitionPath> partitions) {
    List<Listing> listings =
        partitions.stream()
            .flatMap(partition -> listing(partition.path(), List.of()).stream())
            .filter(listing -> !statement.excludes(listing.location()))
            .toList();
    listings.stream()
        .map(Listing::location)
        .filter(location -> memory.root.filter(root -> root.covers(location)).isEmpty())
        .forEach(
            location -> statement.monitor().ownWrites().readOutlying(table.identifier(), location));
    return listings;
  }

  private Optional<Listing> listing(Path path, List<String> glob) {
    Path key = glob.isEmpty() ? path : new Path(path, "*");
    return Optional.ofNullable(
        memory.listings.get(key, unused -> memory.roots.listing(path, glob).orElse(null)));
  }

  private List<FileGroup> groups(Selected selected) {
    List<FileGroup> groups = new ArrayList<>();
    for (Snapshot partition : selected.files().values()) {
      // Spark reads only the files that lie directly in a partition's directory.
      Directory own = partition.contents().directories().get("");
      if (own != null && partition.contents().rootFile() == null) {
        groups.add(new FileGroup(own, own.files()::stream));
      }
    }
    List<PartitionPath> others =
        selected.partitions().stream()
            .filter(other -> !selected.files().containsKey(other.path()))
            .toList();
    if (!others.isEmpty()) {
      groups.add(FileGroup.of(index(new Selected(others, Map.of()))));
    }
    return groups;
  }

  /** An index over the selection. Spark lists the partitions that Freshet does not cover. */
  InMemoryFileIndex index(Selected selected) {
    FileStatusCache sparks = sparksCache();
    FileStatusCache files =
        new FileStatusCache() {
          @Override
          public Option<FileStatus[]> getLeafFiles(Path path) {
            Snapshot own = selected.files().get(path);
            return own == null ? sparks.getLeafFiles(path) : Option.apply(own.array());
          }

          @Override
          public void putLeafFiles(Path path, FileStatus[] listed) {
            sparks.putLeafFiles(path, listed);
          }

          @Override
          public void invalidateAll() {
            sparks.invalidateAll();
          }
        };
    List<PartitionPath> partitions = selected.partitions();
    return new InMemoryFileIndex(
        session,
        Scala.<Path>seq(partitions.stream().map(PartitionPath::path).toList()),
        NO_OPTIONS,
        Option.apply(table.partitionSchema()),
        files,
        Option.apply(
            new PartitionSpec(table.partitionSchema(), Scala.<PartitionPath>seq(partitions))),
        Option.empty());
  }

  /** The index through which Spark asks one lookup for its partitions. */
  FreshetCatalogIndex indexFor(PartitionedFiles inputs) {
    FreshetCatalogIndex last = memory.index.get();
    FreshetCatalogIndex index =
        last == null ? new FreshetCatalogIndex(session, stock, inputs) : last.copyFor(inputs);
    memory.index = new WeakReference<>(index);
    return index;
  }

  boolean isBeyondRepair() {
    return memory.roots.filtersPaths();
  }

  /** The index that a new application would build. */
  CatalogFileIndex listAnew() {
    return new CatalogFileIndex(session, table, stock.sizeInBytes());
  }

  private FileStatusCache sparksCache() {
    return Internals.field(stock, CatalogFileIndex.class, "fileStatusCache");
  }
}
