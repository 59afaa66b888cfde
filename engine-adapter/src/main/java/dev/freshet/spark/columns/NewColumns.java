package dev.freshet.spark.columns;

import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.statement.Cost;
import dev.freshet.spark.support.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.csv.CSVInferSchema;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Works out a table's columns from its stored ones and what its files hold. The result depends on
 * nothing else, so every driver that knows the same files arrives at the same.
 */
record NewColumns(SparkSession session, HadoopFsRelation relation, HeaderRules rules) {
  /** Whether a file with this header must be read in full. */
  boolean needsTypes(List<String> header) {
    HeaderRules.Binding binding = rules.bind(header, List.of());
    return isUsable(binding) && (rules.strict() || !binding.newNames().isEmpty());
  }

  private static boolean isUsable(HeaderRules.Binding binding) {
    return !binding.stray() && binding.newNames().size() <= HeaderRules.MOST_NEW_COLUMNS;
  }

  /** Tells the headers that have a column which these files add. */
  Predicate<List<String>> hasAnyAddedBy(List<FoundSchemas.Kind> kinds) {
    List<String> added = Columns.hasHeaders(relation) ? addedBy(kinds) : List.of();
    return header -> {
      HeaderRules.Binding binding = rules.bind(header, added);
      return isUsable(binding)
          && binding.columns().stream().anyMatch(column -> column >= rules.stored().size());
    };
  }

  private List<String> addedBy(List<FoundSchemas.Kind> kinds) {
    return List.copyOf(timesAdded(kinds).keySet());
  }

  /** The names that files add, in order, each with the time of the oldest file that adds it. */
  Map<String, Long> timesAdded(List<FoundSchemas.Kind> kinds) {
    Map<String, String> spellings = new HashMap<>();
    Map<String, Long> added = new LinkedHashMap<>();
    for (FoundSchemas.Kind kind : kinds) {
      HeaderRules.Binding binding = rules.bind(kind.columns().names(), List.of());
      for (String name : isUsable(binding) ? binding.newNames().values() : List.<String>of()) {
        String spelt = spellings.computeIfAbsent(rules.names().loose(name), key -> name);
        added.merge(spelt, kind.firstWritten(), Math::min);
      }
    }
    return added;
  }

  StructType merge(List<FoundSchemas.Kind> kinds) {
    List<FileColumns> files = kinds.stream().map(FoundSchemas.Kind::columns).toList();
    List<StructField> columns =
        Columns.hasHeaders(relation) ? fromHeaders(files, addedBy(kinds)) : fromSchemas(files);
    StructField[] stored = relation.dataSchema().fields();
    boolean allText = isCsv() && !Scala.flag(relation.options(), "inferSchema");
    for (int i = 0; i < columns.size(); i++) {
      if (i < stored.length && !rules.strict()) {
        columns.set(i, stored[i]);
      } else if (i >= stored.length && (allText || columns.get(i).dataType() instanceof NullType)) {
        columns.set(i, Widening.withType(columns.get(i), DataTypes.StringType));
      }
    }
    return new StructType(columns.toArray(StructField[]::new));
  }

  private List<StructField> fromHeaders(List<FileColumns> files, List<String> added) {
    CSVInferSchema inference = new CSVInferSchema(CsvFiles.optionsOf(session, relation.options()));
    DataType[] types = new DataType[added.size()];
    Arrays.fill(types, DataTypes.NullType);
    Widening widening = widening();
    StructType stored = relation.dataSchema();
    for (FileColumns file : files) {
      List<Integer> columns = rules.bind(file.names(), added).columns();
      DataType[] ofAdded = new DataType[added.size()];
      Arrays.fill(ofAdded, DataTypes.NullType);
      List<StructField> ofStored = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        int column = columns.get(i);
        if (column >= rules.stored().size()) {
          ofAdded[column - rules.stored().size()] = file.typeAt(i);
        } else if (column >= 0 && rules.strict()) {
          ofStored.add(
              DataTypes.createStructField(rules.stored().get(column), file.typeAt(i), true));
        }
      }
      types = inference.mergeRowTypes(types, ofAdded);
      stored = widening.merge(stored, DataTypes.createStructType(ofStored));
    }
    List<StructField> columns = new ArrayList<>(List.of(stored.fields()));
    columns.addAll(List.of(new FileColumns(added, List.of(types)).schema().fields()));
    return columns;
  }

  private List<StructField> fromSchemas(List<FileColumns> files) {
    Widening widening = widening();
    StructType merged = relation.dataSchema();
    for (FileColumns file : files) {
      merged = widening.merge(merged, (isCsv() ? byPosition(file) : file).schema());
    }
    List<StructField> columns = new ArrayList<>(List.of(merged.fields()));
    List<StructField> added = columns.subList(relation.dataSchema().size(), columns.size());
    added.removeIf(
        field -> rules.names().match(List.of(field.name()), rules.partitionColumns())[0] >= 0);
    if (!rules.strict()) {
      added.removeIf(field -> !fitsEveryFile(field, files));
    }
    if (!isCsv()) {
      // Their files are inferred in groups, which differ from driver to driver.
      added.sort(Comparator.comparing(StructField::name));
    }
    return columns;
  }

  /** Parquet and ORC cannot read a value as another type, so such a column would fail queries. */
  private boolean fitsEveryFile(StructField column, List<FileColumns> files) {
    StructType alone = new StructType(new StructField[] {column});
    boolean caseSensitive = session.sessionState().conf().caseSensitiveAnalysis();
    try {
      files.forEach(file -> alone.merge(file.schema(), caseSensitive));
      return true;
    } catch (Exception e) {
      Log.warn(
          "Not adding the column %s of %s, because its files give it different types"
              .formatted(column.name(), relation.location().rootPaths().head()));
      return false;
    }
  }

  private FileColumns byPosition(FileColumns file) {
    List<String> names = new ArrayList<>(file.names());
    for (int i = 0; i < Math.min(rules.stored().size(), names.size()); i++) {
      names.set(i, rules.stored().get(i));
    }
    return new FileColumns(names, file.types());
  }

  private boolean isCsv() {
    return relation.fileFormat() instanceof CSVFileFormat;
  }

  private Widening widening() {
    Widening.Format format =
        relation.fileFormat() instanceof JsonFileFormat
            ? Widening.Format.JSON
            : isCsv() ? Widening.Format.CSV : Widening.Format.TYPED;
    return new Widening(
        rules.names(),
        format,
        Stream.of("dateFormat", "timestampFormat")
            .anyMatch(name -> Scala.option(relation.options(), name).isPresent()));
  }

  /** Logs a file that is not simply read by its names. */
  void logIfOdd(Path file, List<String> header) {
    oddity(rules.bind(header, List.of())).ifPresent(oddity -> Log.warn(file + " " + oddity));
  }

  /** A sentence for each kind of file that is not simply read by its names. */
  List<String> notesOn(List<FoundSchemas.Kind> kinds) {
    Map<String, Long> addedAt = timesAdded(kinds);
    List<String> added = List.copyOf(addedAt.keySet());
    Map<String, List<FoundSchemas.Kind>> odd = new TreeMap<>();
    for (FoundSchemas.Kind kind : kinds) {
      oddity(rules.bind(kind.columns().names(), added, addedAt, kind.firstWritten()))
          .ifPresent(oddity -> odd.computeIfAbsent(oddity, key -> new ArrayList<>()).add(kind));
    }
    List<String> notes = new ArrayList<>();
    odd.forEach(
        (oddity, files) -> {
          int others = files.stream().mapToInt(FoundSchemas.Kind::files).sum() - 1;
          String more = others == 0 ? "" : " (and " + Cost.counted(others, "other file") + ")";
          notes.add(files.get(0).firstPath() + more + " " + oddity);
        });
    return notes;
  }

  private static Optional<String> oddity(HeaderRules.Binding binding) {
    if (binding.stray()) {
      return Optional.of("has no header of this table, so a query that reads it fails");
    }
    if (!isUsable(binding)) {
      return Optional.of(
          "has over %d new names, so it adds no column".formatted(HeaderRules.MOST_NEW_COLUMNS));
    }
    return binding.byPosition()
        ? Optional.of("is read by position where its names differ from the table's")
        : Optional.empty();
  }
}
