package dev.freshet.spark.columns;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.spark.files.TableFiles;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.relation.DataRelation;
import dev.freshet.spark.shim.SourceOptions;
import dev.freshet.spark.statement.StorageMonitor;
import dev.freshet.spark.support.Caches;
import dev.freshet.spark.support.Features;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.types.StructType;

/** What an application has learnt about the columns in its tables' files. */
public final class Columns {
  private static final int MOST_READERS = 10_000;

  /**
   * A table's columns today.
   *
   * @param format reads each file under them
   * @param notes a sentence for each kind of file that a user should know about
   */
  public record Current(StructType columns, FileFormat format, List<String> notes) {}

  private final StorageMonitor monitor;
  private final AtomicBoolean linksChecked = new AtomicBoolean();

  /** By Spark's own index, which lives as long as a session's relation. */
  private final Cache<FileIndex, Evolution.KnownTable> tables = Caches.builder().weakKeys().build();

  /** By the format and options, which decide what a file is found to hold. */
  private final Cache<List<Object>, FileSchemas> readers =
      Caches.builder().maximumSize(MOST_READERS).build();

  private final Cache<TableIdentifier, List<String>> notes =
      Caches.builder().maximumSize(MOST_READERS).build();

  public Columns(StorageMonitor monitor) {
    this.monitor = monitor;
  }

  public boolean follow(CatalogTable table) {
    return SchemaPolicy.of(table, monitor.warnings()) != SchemaPolicy.FIXED;
  }

  /** Empty if the table is read as in stock Spark. */
  public Optional<Current> of(
      SparkSession session, DataRelation relation, Supplier<TableFiles.Whole> files) {
    CatalogTable table = relation.table().orElseThrow();
    HadoopFsRelation stored = relation.files();
    SchemaPolicy policy = SchemaPolicy.of(table, monitor.warnings());
    boolean unsupported =
        policy == SchemaPolicy.ADD
            && stored.fileFormat() instanceof CSVFileFormat
            && !hasHeaders(stored);
    if (policy == SchemaPolicy.FIXED || unsupported) {
      return Optional.empty();
    }
    return ifLinked(
        session,
        () -> {
          Evolution evolution =
              new Evolution(session, table, stored, policy, readerOf(session, stored));
          Evolution.KnownTable last = tables.getIfPresent(relation.index());
          Evolution.KnownTable known;
          try {
            known = evolution.update(last, files.get());
          } catch (Exception e) {
            // Files must still be read by name, or their values would change places.
            monitor.warnings().survive("Could not learn the columns of " + table.identifier(), e);
            known =
                last != null && last.reader().equals(readerOf(session, stored))
                    ? last
                    : evolution.update(null, new TableFiles.Whole(new Object(), List::of));
          }
          tables.put(relation.index(), known);
          notes.put(table.identifier(), known.current().notes());
          return known.current();
        });
  }

  /** The columns as a session's last lookup of the table found them. */
  public StructType lastOf(DataRelation relation) {
    return Optional.ofNullable(tables.getIfPresent(relation.index()))
        .map(known -> known.current().columns())
        .orElse(relation.files().dataSchema());
  }

  public List<String> notesOn(TableIdentifier table) {
    return notes.asMap().getOrDefault(table, List.of());
  }

  /** The format that finds a relation's own columns in CSV files with other headers. */
  public Optional<FileFormat> formatByHeader(SparkSession session, HadoopFsRelation relation) {
    return hasHeaders(relation)
        ? ifLinked(
            session,
            () -> new CsvByHeader(Evolution.rulesOf(session, relation, false), 0, Map.of()))
        : Optional.empty();
  }

  static boolean hasHeaders(HadoopFsRelation relation) {
    return relation.fileFormat() instanceof CSVFileFormat
        && Scala.flag(relation.options(), "header")
        && Scala.option(relation.options(), "singleVariantColumn").isEmpty()
        && !SourceOptions.readsArchives(relation.options());
  }

  private <T> Optional<T> ifLinked(SparkSession session, Supplier<T> work) {
    return monitor
        .features()
        .use(
            Features.Feature.COLUMNS,
            () -> {
              if (!linksChecked.get()) {
                CsvFiles.checkLinks(session);
                linksChecked.set(true);
              }
              return Optional.of(work.get());
            },
            Optional::empty);
  }

  private FileSchemas readerOf(SparkSession session, HadoopFsRelation relation) {
    List<Object> key =
        List.of(
            relation.fileFormat().toString(),
            Scala.javaMap(relation.options()),
            session.sessionState().conf().caseSensitiveAnalysis());
    return Objects.requireNonNull(readers.get(key, unused -> new FileSchemas(monitor)));
  }
}
