package dev.freshet.spark.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.index.FileLists;
import dev.freshet.spark.index.PartitionFilter;
import dev.freshet.spark.index.TableFiles;
import dev.freshet.spark.scala.Scala;
import dev.freshet.spark.shim.SourceOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Works out a relation's columns from its stored ones and today's files. The result depends on
 * nothing else, so every driver arrives at the same.
 */
public final class Evolution {
  private static final String PROPERTY = "freshet.schema";
  private static final long TIME_RESOLUTION_MILLIS = 2_000;

  /** By Spark's own index, which lives as long as a session's relation. */
  private static final Cache<FileIndex, Survey> TABLES = Caffeine.newBuilder().weakKeys().build();

  /** By the index of a scan, which never changes. */
  private static final Cache<FileIndex, Survey> SCANS = Caffeine.newBuilder().weakKeys().build();

  /**
   * What some files hold, and when the oldest of them was written.
   *
   * @param complete false if a file could not be read, so that the next query tries again
   */
  private record Survey(Object version, List<StructType> schemas, long oldest, boolean complete) {}

  private final SparkSession session;
  private final HadoopFsRelation relation;
  private final ColumnNames names;

  public Evolution(SparkSession session, HadoopFsRelation relation) {
    this.session = session;
    this.relation = relation;
    this.names = new ColumnNames(session.sessionState().conf().caseSensitiveAnalysis());
  }

  public static boolean appliesTo(CatalogTable table) {
    String choice = Scala.option(table.properties(), PROPERTY).orElse("").strip();
    if (choice.equalsIgnoreCase("evolve") || choice.equalsIgnoreCase("fixed")) {
      return choice.equalsIgnoreCase("evolve");
    }
    if (!choice.isEmpty()) {
      Warnings.once(
          "Ignoring %s='%s' on %s: it must be fixed or evolve"
              .formatted(PROPERTY, choice, table.identifier()));
    }
    return Scala.flag(table.storage().properties(), "header")
        && Scala.flag(table.storage().properties(), "inferSchema");
  }

  public static boolean hasHeaders(HadoopFsRelation relation) {
    return relation.fileFormat() instanceof CSVFileFormat
        && Scala.flag(relation.options(), "header")
        && Scala.option(relation.options(), "singleVariantColumn").isEmpty()
        && !SourceOptions.readsArchives(relation.options());
  }

  /** The format that reads this relation's columns by name. */
  public FileFormat format() {
    return hasHeaders(relation) ? new CsvByHeader() : relation.fileFormat();
  }

  /** A table's data columns; empty if it was plainly declared with names of its own. */
  public Optional<StructType> ofTable(CatalogTable table, TableFiles.Whole files) {
    Survey survey = TABLES.getIfPresent(relation.location());
    if (survey == null || !survey.complete() || !survey.version().equals(files.version())) {
      survey = survey(files.version(), FileLists.read(files.index().get(), PartitionFilter.NONE));
      TABLES.put(relation.location(), survey);
    }
    return isDeclared(table, survey) ? Optional.empty() : Optional.of(merge(survey.schemas()));
  }

  /** Whether a table's columns follow its files, as last found. */
  public boolean follows(CatalogTable table, Supplier<TableFiles.Whole> files) {
    Survey last = TABLES.getIfPresent(relation.location());
    return last != null ? !isDeclared(table, last) : ofTable(table, files.get()).isPresent();
  }

  /**
   * Spark does not record whether it inferred a schema. It did not if the files have the stored
   * columns' number but not their names, and one of them was there when the table was created.
   */
  private boolean isDeclared(CatalogTable table, Survey survey) {
    List<String> stored = List.of(table.dataSchema().fieldNames());
    long mostMatched = 0;
    for (StructType found : survey.schemas()) {
      if (!found.isEmpty() && found.size() != stored.size()) {
        return false;
      }
      int[] positions = names.match(List.of(found.fieldNames()), stored);
      mostMatched = Math.max(mostMatched, Arrays.stream(positions).filter(at -> at >= 0).count());
    }
    // Times have whole seconds. If some names match, a rename just after creation is the likelier.
    long margin = mostMatched == 0 ? 0 : TIME_RESOLUTION_MILLIS;
    return hasHeaders(relation)
        && mostMatched < stored.size()
        && survey.oldest() <= table.createTime() - margin;
  }

  /** The data columns that the relation would have, given some of the files that a scan reads. */
  public StructType withFiles(
      FileIndex current, PartitionFilter filter, Predicate<FileStatus> wanted) {
    boolean everyPartition = filter.conditions().isEmpty();
    Survey survey = everyPartition ? SCANS.getIfPresent(current) : null;
    if (survey == null || !survey.complete()) {
      survey = survey("", FileLists.read(current, filter).filter(wanted));
      if (everyPartition) {
        SCANS.put(current, survey);
      }
    }
    return merge(survey.schemas());
  }

  private Survey survey(Object version, Stream<FileStatus> listed) {
    List<FileStatus> files = listed.filter(file -> file.getLen() > 0).toList();
    FileSchemas known = FileSchemas.of(session, relation);
    return new Survey(
        version,
        known.distinct(session, relation, files),
        files.stream().mapToLong(FileStatus::getModificationTime).min().orElse(Long.MAX_VALUE),
        known.knowsAll(files));
  }

  private StructType merge(List<StructType> schemas) {
    boolean csv = relation.fileFormat() instanceof CSVFileFormat;
    Widening.Format format =
        relation.fileFormat() instanceof JsonFileFormat
            ? Widening.Format.JSON
            : csv ? Widening.Format.CSV : Widening.Format.TYPED;
    Widening widening =
        new Widening(
            names,
            format,
            Stream.of("dateFormat", "timestampFormat")
                .anyMatch(name -> Scala.option(relation.options(), name).isPresent()));
    StructType stored = relation.dataSchema();
    StructType merged = stored;
    for (StructType found : schemas) {
      merged = widening.merge(merged, csv && !hasHeaders(relation) ? byPosition(found) : found);
    }

    List<StructField> columns = new ArrayList<>(List.of(merged.fields()));
    List<StructField> added = columns.subList(stored.size(), columns.size());
    List<String> partitionColumns = List.of(relation.partitionSchema().fieldNames());
    added.removeIf(field -> names.match(List.of(field.name()), partitionColumns)[0] >= 0);
    boolean allText = csv && !Scala.flag(relation.options(), "inferSchema");
    added.replaceAll(
        field ->
            allText || field.dataType() instanceof NullType
                ? Widening.withType(field, DataTypes.StringType)
                : field);
    if (!csv) {
      // Their files are inferred in groups, which differ from driver to driver.
      added.sort(Comparator.comparing(StructField::name));
    }
    return new StructType(columns.toArray(StructField[]::new));
  }

  private StructType byPosition(StructType found) {
    StructField[] fields = found.fields().clone();
    String[] stored = relation.dataSchema().fieldNames();
    for (int i = 0; i < Math.min(stored.length, fields.length); i++) {
      fields[i] = DataTypes.createStructField(stored[i], fields[i].dataType(), true);
    }
    return new StructType(fields);
  }
}
