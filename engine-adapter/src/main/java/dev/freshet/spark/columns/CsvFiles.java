package dev.freshet.spark.columns;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.shim.HeaderCheckerBase;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVExprUtils;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.csv.CSVDataSource;
import org.apache.spark.sql.execution.datasources.csv.CSVUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/**
 * Opens CSV files on an executor with Spark's own parser, set up for each file's header. It guesses
 * the header and checks the guess against the stream that it reads, so the usual file is opened
 * once, and a file overwritten a moment ago is still read right. One instance serves one task.
 */
final class CsvFiles implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int ATTEMPTS = 5;

  /**
   * How to parse a file.
   *
   * @param columns one for each name in the header
   * @param result those to return, in the file's order, and the corrupt record column if wanted
   */
  record Layout(StructType columns, StructType result, List<Filter> filters) {}

  record Opened(Layout layout, Iterator<InternalRow> rows) {}

  private final CSVOptions options;
  private final HadoopSettings hadoop;
  private final ColumnNames names;
  private List<String> guess;

  CsvFiles(
      SparkSession session,
      Map<String, String> options,
      HadoopSettings hadoop,
      List<String> guess) {
    SQLConf conf = session.sessionState().conf();
    this.options =
        new CSVOptions(
            options,
            conf.csvColumnPruning(),
            conf.sessionLocalTimeZone(),
            conf.columnNameOfCorruptRecord());
    this.hadoop = hadoop;
    this.names = new ColumnNames(conf.caseSensitiveAnalysis());
    this.guess = guess;
  }

  static PartitionedFile range(SparkPath path, long start, long length) {
    return new PartitionedFile(
        InternalRow.empty(),
        path,
        start,
        length,
        new String[0],
        0,
        0,
        Scala.map(Collections.<String, Object>emptyMap()));
  }

  CSVOptions options() {
    return options;
  }

  ColumnNames names() {
    return names;
  }

  Opened open(PartitionedFile file, Function<List<String>, Layout> layoutOf) {
    if (file.start() > 0 || options.multiLine()) {
      // A later split has no header, and a multi-line parser shows only the columns it keeps.
      Header header = new Header(true);
      Layout nothing = new Layout(new StructType(), new StructType(), List.of());
      read(range(file.filePath(), 0, file.start() + file.length()), nothing, header);
      Layout layout = layoutOf.apply(header.found);
      return new Opened(layout, read(file, layout, new Header(false)));
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Header header = new Header(true);
      Layout layout = layoutOf.apply(guess);
      Iterator<InternalRow> rows = read(file, layout, header);
      if (header.found.isEmpty()) {
        return new Opened(layoutOf.apply(List.of()), rows);
      }
      if (header.found.equals(guess)) {
        return new Opened(layout, rows);
      }
      guess = header.found;
    }
    throw new IllegalStateException(
        "The header of " + file.filePath() + " changed each time that it was read");
  }

  private Iterator<InternalRow> read(PartitionedFile file, Layout layout, Header header) {
    StructType parsed =
        new StructType(
            Arrays.stream(layout.result().fields())
                .filter(field -> !field.name().equals(options.columnNameOfCorruptRecord()))
                .toArray(StructField[]::new));
    UnivocityParser parser =
        new UnivocityParser(layout.columns(), parsed, options, Scala.<Filter>seq(layout.filters()));
    return CSVDataSource.apply(options)
        .readFile(hadoop.get(), file, parser, header, layout.result());
  }

  /** Spark calls this as it opens a file, before the first row. */
  private final class Header extends HeaderCheckerBase {
    private final boolean atStart;
    private List<String> found = List.of();

    Header(boolean atStart) {
      super(options);
      this.atStart = atStart;
    }

    @Override
    protected void onLines(Iterator<String> lines) {
      if (atStart) {
        Scala.optional(CSVExprUtils.extractHeader(lines, options))
            .ifPresent(line -> onFirstRecord(parse(line)));
      }
    }

    private String @Nullable [] parse(String line) {
      CsvParserSettings settings = options.asParserSettings();
      // The default is 2 MB for each parser.
      settings.setInputBufferSize(line.length() + 2);
      return new CsvParser(settings).parseLine(line);
    }

    @Override
    protected void onFirstRecord(String @Nullable [] record) {
      if (record != null) {
        found = List.of(CSVUtils.makeSafeHeader(record, names.caseSensitive(), options));
      }
    }
  }
}
