package dev.freshet.spark.columns;

import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.shim.Sessions;
import dev.freshet.spark.support.Log;
import java.io.FileNotFoundException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVInferSchema;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.Iterator;

/**
 * Infers the schema of each CSV file by itself, for any number of files in at most one Spark job.
 */
final class CsvInference {
  private static final long SPLIT_BYTES = 128L << 20;
  private static final int FILES_PER_TASK = 64;
  // Up to here, reading takes less time than starting a job, and waits for no executor.
  private static final int MOST_FILES_ON_DRIVER = 2;
  private static final long MOST_BYTES_ON_DRIVER = 1 << 20;

  private static final Pattern PLAIN_TEXT = Pattern.compile("(?i).*\\.(csv|tsv|txt)");
  private static final String UNREADABLE = "";

  private CsvInference() {}

  /** Each file's schemas, one for each split. A file that could not be read is left out. */
  static IdentityHashMap<FileStatus, List<StructType>> infer(
      SparkSession session, HadoopFsRelation relation, List<FileStatus> files) {
    Map<String, String> changed = new HashMap<>(Scala.javaMap(relation.options()));
    changed.keySet().removeIf(name -> name.equalsIgnoreCase("mode"));
    scala.collection.immutable.Map<String, String> options = Scala.map(changed);
    // Strings travel to and from executors under any serializer that the user has chosen.
    List<String> splits = new ArrayList<>();
    List<FileStatus> owners = new ArrayList<>();
    long bytes = 0;
    for (FileStatus file : files) {
      boolean splittable =
          file.getLen() > SPLIT_BYTES
              && relation.fileFormat().isSplitable(session, options, file.getPath());
      long step = splittable ? SPLIT_BYTES : file.getLen();
      for (long start = 0; start < file.getLen(); start += step) {
        splits.add(start + " " + step + " " + SparkPath.fromFileStatus(file).urlEncoded());
        owners.add(file);
      }
      bytes += file.getLen();
    }
    Configuration hadoop = session.sessionState().newHadoopConfWithOptions(options);
    boolean small =
        splits.size() <= MOST_FILES_ON_DRIVER
            && bytes <= MOST_BYTES_ON_DRIVER
            && files.stream().allMatch(file -> endsAtItsLength(relation, file));
    CsvFiles reader =
        new CsvFiles(
            session,
            options,
            small ? () -> hadoop : HadoopSettings.broadcast(session, hadoop),
            List.of(relation.dataSchema().fieldNames()));
    List<String> found =
        small ? onDriver(session, reader, splits) : inJob(session, reader, splits, bytes);

    IdentityHashMap<FileStatus, List<StructType>> schemas = new IdentityHashMap<>();
    Map<String, StructType> parsed = new HashMap<>();
    List<FileStatus> unreadable = new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      if (found.get(i).equals(UNREADABLE)) {
        unreadable.add(owners.get(i));
      } else {
        schemas
            .computeIfAbsent(owners.get(i), file -> new ArrayList<>(1))
            .add(
                parsed.computeIfAbsent(found.get(i), json -> (StructType) DataType.fromJson(json)));
      }
    }
    unreadable.forEach(schemas::remove);
    return schemas;
  }

  /** Spark picks a codec by the name, and reads a compressed or multi-line file to its real end. */
  private static boolean endsAtItsLength(HadoopFsRelation relation, FileStatus file) {
    return !Scala.flag(relation.options(), "multiLine")
        && PLAIN_TEXT.matcher(file.getPath().getName()).matches();
  }

  private static List<String> inJob(
      SparkSession session, CsvFiles reader, List<String> splits, long bytes) {
    int tasks =
        (int) Math.min(splits.size(), 1 + splits.size() / FILES_PER_TASK + bytes / SPLIT_BYTES);
    return SQLExecution.withSQLConfPropagated(
        Sessions.classic(session),
        () ->
            JavaSparkContext.fromSparkContext(session.sparkContext())
                .parallelize(splits, tasks)
                .map(split -> inferSplit(reader, split))
                .collect());
  }

  /** Spark's readers leave closing their streams to a task, so this poses as one. */
  private static List<String> onDriver(SparkSession session, CsvFiles reader, List<String> splits) {
    TaskContextImpl task = TaskContext$.MODULE$.empty();
    TaskContext$.MODULE$.setTaskContext(task);
    try {
      return SQLConf.withExistingConf(
          session.sessionState().conf(),
          () -> splits.stream().map(split -> inferSplit(reader, split)).toList());
    } finally {
      TaskContext$.MODULE$.unset();
      task.markTaskCompleted(Option.empty());
    }
  }

  private static String inferSplit(CsvFiles reader, String split) {
    String[] parts = split.split(" ", 3);
    try {
      CsvFiles.Opened opened =
          reader.open(
              CsvFiles.range(
                  SparkPath.fromUrlString(parts[2]),
                  Long.parseLong(parts[0]),
                  Long.parseLong(parts[1])),
              CsvInference::asText);
      return typesOf(opened, new CSVInferSchema(reader.options())).json();
    } catch (Exception e) {
      // The scan reports this itself, if it comes to read the file.
      if (ExceptionUtils.indexOfType(e, FileNotFoundException.class) < 0) {
        Log.warn("Cannot infer from " + parts[2], e);
      }
      return UNREADABLE;
    }
  }

  private static CsvFiles.Layout asText(List<String> header) {
    StructType text =
        new StructType(
            header.stream()
                .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
                .toArray(StructField[]::new));
    return new CsvFiles.Layout(text, text, List.of());
  }

  /** A column with no value keeps the null type, which says nothing about other files. */
  private static StructType typesOf(CsvFiles.Opened opened, CSVInferSchema inference) {
    String[] names = opened.layout().columns().fieldNames();
    DataType[] types = new DataType[names.length];
    Arrays.fill(types, DataTypes.NullType);
    String[] values = new String[names.length];
    for (Iterator<InternalRow> rows = opened.rows(); rows.hasNext(); ) {
      InternalRow row = rows.next();
      Arrays.setAll(values, i -> row.isNullAt(i) ? "" : row.getString(i));
      types = inference.inferRowType(types, values);
    }
    StructType schema = new StructType();
    for (int i = 0; i < names.length; i++) {
      schema = schema.add(names[i], types[i]);
    }
    return schema;
  }
}
