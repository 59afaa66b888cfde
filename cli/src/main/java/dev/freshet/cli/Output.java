package dev.freshet.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** All that the command prints. Anyone who can name a blob writes here, so it stays plain text. */
final class Output {
  // Control codes, direction overrides and line separators. JSON reads the escapes back.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  private final PrintWriter out;
  private final PrintWriter err;

  Output(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  void line(String text) {
    out.println(printable(text));
  }

  void json(ObjectNode value) {
    line(value.toString());
  }

  /** Pads every column but the last to its widest cell. */
  void table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], printable(row.get(i)).length());
      }
    }
    for (List<String> row : rows) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String cell = printable(row.get(i));
        text.append(cell).append(" ".repeat(widths[i] - cell.length() + 2));
      }
      out.println(text.toString().stripTrailing());
    }
  }

  /** For the person watching, not for a pipe. */
  void note(String text) {
    err.println(printable(text));
  }

  void fail(String problem, boolean asJson) {
    if (asJson) {
      json(object().put("error", problem));
    }
    note("freshet: " + problem);
  }

  /** Whether whoever read the output has gone, as {@code head} does. */
  boolean isClosed() {
    return out.checkError();
  }

  private static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match
                        .group()
                        .chars()
                        .mapToObj(unit -> String.format("\\u%04x", unit))
                        .collect(Collectors.joining())));
  }
}
