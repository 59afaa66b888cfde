package dev.freshet.spark.columns;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.spark.files.FileGroup;
import dev.freshet.spark.files.TableFiles;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.shim.SourceOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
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
import org.jspecify.annotations.Nullable;

/**
 * Works out a relation's columns from its stored ones and today's files. The result depends on
 * nothing else, so every driver arrives at the same.
 */
public final class Evolution {

  private static final long TIME_RESOLUTION_MILLIS = 2_000;

  /** One version of a table, with the schemas of each {@link FileGroup} by its identity. */
  record KnownTable(
      FileSchemas reader,
      Object version,
      FoundSchemas all,
      List<StructType> schemas,
      IdentityHashMap<Object, FoundSchemas> groups) {}

  private final SparkSession session;
  private final HadoopFsRelation relation;
  private final ColumnNames names;

  private final FileSchemas reader;
  private final Cache<FileIndex, KnownTable> tables;

  Evolution(
      SparkSession session,
      HadoopFsRelation relation,
      FileSchemas reader,
      Cache<FileIndex, KnownTable> tables) {
    this.reader = reader;
    this.tables = tables;
    this.session = session;
    this.relation = relation;
    this.names = new ColumnNames(session.sessionState().conf().caseSensitiveAnalysis());
  }

  public static boolean hasHeaders(HadoopFsRelation relation) {
    return relation.fileFormat() instanceof CSVFileFormat
        && Scala.flag(relation.options(), "header")
        && Scala.option(relation.options(), "singleVariantColumn").isEmpty()
        && !SourceOptions.readsArchives(relation.options());
  }

  /** The format that reads a relation's columns by name. */
  public static FileFormat formatByName(HadoopFsRelation relation) {
    return hasHeaders(relation) ? new CsvByHeader() : relation.fileFormat();
  }

  /** A table's data columns; empty if it was plainly declared with names of its own. */
  public Optional<StructType> ofTable(CatalogTable table, TableFiles.Whole files) {
    KnownTable known = known();
    if (known == null || !known.all().isComplete() || !known.version().equals(files.version())) {
      known = readChanges(files, known);
      tables.put(relation.location(), known);
    }
    return isDeclared(table, known) ? Optional.empty() : Optional.of(merge(known.schemas()));
  }

  /**
   * Spark keeps a table's index for a query that adds options, which may change what files hold.
   */
  private @Nullable KnownTable known() {
    KnownTable last = tables.getIfPresent(relation.location());
    return last != null && last.reader().equals(reader) ? last : null;
  }

  private KnownTable readChanges(TableFiles.Whole files, @Nullable KnownTable last) {
    IdentityHashMap<Object, FoundSchemas> groups = new IdentityHashMap<>();
    List<FileGroup> changed = new ArrayList<>();
    // Without headers, files are inferred several at a time, whatever their partition.
    boolean fileByFile = hasHeaders(relation);
    for (FileGroup group : files.groups().get()) {
      FoundSchemas known = last != null && fileByFile ? last.groups().get(group.identity()) : null;
      if (known != null && known.isComplete()) {
        groups.put(group.identity(), known);
      } else {
        changed.add(group);
      }
    }
    List<FoundSchemas> found = schemasOf(changed.stream().map(group -> group.files().get()));
    for (int i = 0; i < changed.size(); i++) {
      groups.put(changed.get(i).identity(), found.get(i));
    }
    FoundSchemas all = FoundSchemas.sum(groups.values());
    return new KnownTable(reader, files.version(), all, all.schemas(), groups);
  }

  /**
   * Spark does not record whether it inferred a schema. It did not if the files have the stored
   * columns' number but not their names, and one of them was there when the table was created.
   */
  private boolean isDeclared(CatalogTable table, KnownTable files) {
    List<String> stored = List.of(table.dataSchema().fieldNames());
    long mostMatched = 0;
    for (StructType found : files.schemas()) {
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
        && files.all().oldest() <= table.createTime() - margin;
  }

  private List<FoundSchemas> schemasOf(Stream<Stream<FileStatus>> groups) {
    return reader.schemasOf(
        session,
        relation,
        groups.map(files -> files.filter(file -> file.getLen() > 0).toList()).toList());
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
