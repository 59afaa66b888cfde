package dev.freshet.spark.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.index.FileLists;
import dev.freshet.spark.index.PartitionFilter;
import dev.freshet.spark.scala.Scala;
import dev.freshet.spark.shim.SourceOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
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
  private static final Cache<FileIndex, Survey> SURVEYS = Caffeine.newBuilder().weakKeys().build();

  /** What the files of one index hold, and when the oldest of them was written. */
  private record Survey(List<StructType> schemas, long oldest) {}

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
  public Optional<StructType> ofTable(CatalogTable table, FileIndex current) {
    Survey survey = SURVEYS.getIfPresent(current);
    if (survey == null) {
      survey = survey(current, file -> true);
    }
    List<String> stored = List.of(table.schema().fieldNames());
    boolean renamed =
        hasHeaders(relation)
            && survey.oldest() < table.createTime()
            && survey.schemas().stream()
                .flatMapToInt(s -> Arrays.stream(names.match(List.of(s.fieldNames()), stored)))
                .allMatch(position -> position < 0);
    return renamed ? Optional.empty() : Optional.of(merge(survey.schemas()));
  }

  /** The data columns that a DataFrame would have, given some files that it has not seen. */
  public StructType withFiles(FileIndex current, Predicate<FileStatus> unseen) {
    Survey survey = SURVEYS.getIfPresent(current);
    return merge((survey != null ? survey : survey(current, unseen)).schemas());
  }

  private Survey survey(FileIndex index, Predicate<FileStatus> wanted) {
    List<FileStatus> files =
        FileLists.read(index, PartitionFilter.NONE)
            .filter(f -> f.getLen() > 0)
            .filter(wanted)
            .toList();
    FileSchemas known = FileSchemas.of(session, relation);
    Survey survey =
        new Survey(
            known.distinct(session, relation, files),
            files.stream().mapToLong(FileStatus::getModificationTime).min().orElse(Long.MAX_VALUE));
    // A file that could not be read is tried again by the next query.
    if (known.knowsAll(files)) {
      SURVEYS.put(index, survey);
    }
    return survey;
  }

  private StructType merge(List<StructType> schemas) {
    boolean csv = relation.fileFormat() instanceof CSVFileFormat;
    Widening.Format format =
        relation.fileFormat() instanceof JsonFileFormat
            ? Widening.Format.JSON
            : csv ? Widening.Format.CSV : Widening.Format.TYPED;
    Widening widening =
        new Widening(names, format, Scala.option(relation.options(), "dateFormat").isPresent());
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
