package dev.freshet.spark.columns;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/** Matches a file's column names with a table's, as a person reading both would. */
record ColumnNames(boolean caseSensitive) implements Serializable {

  /** For each of the file's names, its position among the table's, or -1. */
  int[] match(List<String> file, List<String> table) {
    int[] positions = new int[file.size()];
    Arrays.fill(positions, -1);
    boolean[] taken = new boolean[table.size()];
    // Exact names first, so that "a" and " a" in one header stay apart.
    for (UnaryOperator<String> form : List.<UnaryOperator<String>>of(name -> name, this::loose)) {
      Map<String, Integer> free = new HashMap<>();
      for (int column = 0; column < table.size(); column++) {
        if (!taken[column]) {
          free.putIfAbsent(form.apply(table.get(column)), column);
        }
      }
      for (int i = 0; i < positions.length; i++) {
        Integer column = positions[i] < 0 ? free.remove(form.apply(file.get(i))) : null;
        if (column != null) {
          positions[i] = column;
          taken[column] = true;
        }
      }
    }
    return positions;
  }

  boolean isBlank(String name) {
    return bare(name).isEmpty();
  }

  String loose(String name) {
    return folded(bare(name));
  }

  String folded(String name) {
    return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
  }

  // In multi-line mode Spark leaves a byte order mark, and the quotes after it, in the first name.
  static String bare(String name) {
    return StringUtils.strip(name, "\uFEFF\" \t\r");
  }
}
