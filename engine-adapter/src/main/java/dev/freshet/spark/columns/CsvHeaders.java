package dev.freshet.spark.columns;

import com.univocity.parsers.csv.CsvParser;
import dev.freshet.spark.interop.Scala;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.catalyst.csv.CSVExprUtils;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.execution.datasources.CodecStreams;

/** Reads the headers of CSV files on the driver, and never much more of a file than that. */
final class CsvHeaders {
  /** Enough for 20,000 names of 50 characters, which is as many as Spark's parser takes. */
  static final int MOST_CHARACTERS = 1 << 20;

  private static final int USUAL_CHARACTERS = 16 << 10;

  private final CSVOptions options;
  private final Configuration hadoop;
  private final UserGroupInformation user = Failable.get(UserGroupInformation::getCurrentUser);

  /** Later calls act as the calling thread's user, whichever thread makes them. */
  CsvHeaders(CSVOptions options, Configuration hadoop) {
    this.options = options;
    this.hadoop = hadoop;
  }

  /** The names in the file's first record, which Spark's own parser splits. */
  List<String> read(Path file) throws IOException, InterruptedException {
    InputStream bytes =
        user.doAs(
            (PrivilegedExceptionAction<InputStream>)
                () -> CodecStreams.createInputStream(hadoop, file));
    try (Reader reader = new InputStreamReader(bytes, Charset.forName(options.charset()))) {
      StringBuilder text = new StringBuilder();
      for (int limit : new int[] {USUAL_CHARACTERS, MOST_CHARACTERS}) {
        char[] more = new char[limit - text.length()];
        int count = IOUtils.read(reader, more);
        text.append(more, 0, count);
        Optional<List<String>> header = headerIn(text.toString(), count < more.length);
        if (header.isPresent()) {
          return header.get();
        }
      }
    }
    throw new IllegalArgumentException(
        "its first line is longer than %d characters".formatted(MOST_CHARACTERS));
  }

  /** Empty if the header may go on past the end of this text. */
  private Optional<List<String>> headerIn(String start, boolean isWholeFile) {
    String text = StringUtils.stripStart(start, "\uFEFF");
    if (options.multiLine()) {
      CsvParser parser = new CsvParser(options.asParserSettings());
      parser.beginParsing(new java.io.StringReader(text));
      List<String> names = CsvFiles.namesIn(parser.parseNext());
      boolean ended = isWholeFile || parser.getContext().currentChar() < text.length();
      parser.stopParsing();
      return ended ? Optional.of(names) : Optional.empty();
    }
    String lineEnd = Scala.optional(options.lineSeparator()).map(Pattern::quote).orElse("\r\n?|\n");
    Scanner lines = new Scanner(text).useDelimiter(lineEnd);
    Optional<String> line =
        Scala.optional(CSVExprUtils.extractHeader(Scala.iterator(lines), options));
    return isWholeFile || lines.hasNext()
        ? Optional.of(line.map(first -> CsvFiles.namesIn(first, options)).orElse(List.of()))
        : Optional.empty();
  }
}
