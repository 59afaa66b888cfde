package dev.freshet.spark.columns;

import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Explains why a file's first line is no header of its table. */
final class StrayFiles {
  private static final int QUOTED_CHARACTERS = 60;
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");

  private StrayFiles() {}

  static String message(Object path, List<String> header, String separator, List<String> columns) {
    String line = String.join(separator, header);
    return ("The first line of %s is no header of this table: '%s' has none of the columns %s. %s"
            + " Mend or move the file, or set ignoreCorruptFiles to skip it.")
        .formatted(
            path,
            quoted(line),
            quoted(columns.toString()),
            likelyCause(ColumnNames.bare(line), separator, columns));
  }

  private static String quoted(String text) {
    return StringUtils.abbreviate(text, QUOTED_CHARACTERS).replaceAll("\\p{Cntrl}", " ");
  }

  private static String likelyCause(String line, String separator, List<String> columns) {
    if (line.regionMatches(true, 0, "sep=", 0, 4)) {
      return "It is a spreadsheet's sep= line, which Spark does not read.";
    }
    if (StringUtils.indexOfAny(line, "{[<") == 0) {
      return "It looks like a stray file in another format, such as JSON.";
    }
    if (line.contains("\0") || line.contains("\uFFFD")) {
      return "It looks like a stray binary file, or text in another encoding.";
    }
    return SEPARATORS.stream()
        .filter(other -> !other.equals(separator))
        .filter(other -> StringUtils.countMatches(line, other) >= Math.max(1, columns.size() / 2))
        .findFirst()
        .map(other -> "Its separator seems to be '%s', not '%s'.".formatted(other, separator))
        .orElse("It may be a title row or an empty row above the header, or a stray file.")
        .replace("\t", "\\t");
  }
}
