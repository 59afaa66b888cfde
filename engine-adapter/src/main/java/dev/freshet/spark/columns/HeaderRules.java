package dev.freshet.spark.columns;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which of a table's columns each name in a CSV header stands for.
 *
 * @param stored the columns that the metastore has, in the order in which Spark reads them
 * @param partitionColumns names that a file may have, and that take their values from its path
 * @param strict whether a name never stands for a column of another name
 */
record HeaderRules(
    ColumnNames names, List<String> stored, List<String> partitionColumns, boolean strict)
    implements Serializable {

  /** One file may add this many columns. One with more is no ordinary file of the table. */
  static final int MOST_NEW_COLUMNS = 1_000;

  /**
   * How a file is read.
   *
   * @param columns for each name in the header, its column, or -1
   * @param newNames for each position that holds a new column, its name
   * @param byPosition whether some name stands for a stored column of another name
   * @param stray whether the line is no header of this table at all
   */
  record Binding(
      List<Integer> columns, Map<Integer, String> newNames, boolean byPosition, boolean stray) {}

  /** Binds a header to the stored columns, followed by those that files have added. */
  Binding bind(List<String> header, List<String> added) {
    List<String> spelt = spelling(header);
    List<String> known = Stream.of(stored, added, partitionColumns).flatMap(List::stream).toList();
    int[] columns = names.match(spelt, known);
    boolean sharesAName = Arrays.stream(columns).anyMatch(column -> column >= 0);
    long nonBlank = header.stream().filter(name -> !names.isBlank(name)).count();
    if (!sharesAName && !header.isEmpty() && nonBlank < stored.size()) {
      return new Binding(List.of(), Map.of(), false, true);
    }
    Set<Integer> present = Arrays.stream(columns).boxed().collect(Collectors.toSet());
    Set<String> ofTable = known.stream().map(names::loose).collect(Collectors.toSet());
    Set<String> seen = new HashSet<>();
    Map<Integer, String> newNames = new LinkedHashMap<>();
    boolean byPosition = false;
    for (int i = 0; i < columns.length; i++) {
      boolean blank = names.isBlank(spelt.get(i));
      String name = names.loose(spelt.get(i));
      // Of a repeated name, the first counts.
      if (columns[i] >= 0 || (!blank && ofTable.contains(name))) {
        continue;
      }
      boolean first = seen.add(name);
      if (!strict && i < stored.size() && !present.contains(i)) {
        columns[i] = i;
        byPosition = true;
      } else if (first && !blank && (sharesAName || strict)) {
        newNames.put(i, ColumnNames.bare(spelt.get(i)));
      }
    }
    int dataColumns = stored.size() + added.size();
    return new Binding(
        Arrays.stream(columns).map(column -> column < dataColumns ? column : -1).boxed().toList(),
        newNames,
        byPosition,
        false);
  }

  /**
   * Binds the header of a file that was written at some time. Names that only later files have
   * added are unknown to it, so that a new file never changes how an older one is read.
   */
  Binding bind(List<String> header, List<String> added, Map<String, Long> addedAt, long writtenAt) {
    // No header holds these stand-ins, which keep the other columns in their places.
    return bind(
        header,
        added.stream()
            .map(
                name -> addedAt.getOrDefault(name, 0L) > writtenAt ? "\0" + name + "\0later" : name)
            .toList());
  }

  /**
   * Spark names a blank column _c2 and a repeated one phone2, after their position. A header is
   * spelt that way where that gives a stored name, and always if the rules are strict.
   */
  private List<String> spelling(List<String> header) {
    Map<String, Long> uses =
        header.stream().collect(Collectors.groupingBy(names::folded, Collectors.counting()));
    Set<String> storedNames = stored.stream().map(names::folded).collect(Collectors.toSet());
    List<String> spelt = new ArrayList<>(header);
    for (int i = 0; i < header.size(); i++) {
      String name = header.get(i);
      boolean repeated = uses.getOrDefault(names.folded(name), 0L) > 1;
      String safe = name.isEmpty() ? "_c" + i : repeated ? name + i : name;
      if (strict || storedNames.contains(names.folded(safe))) {
        spelt.set(i, safe);
      }
    }
    return spelt;
  }
}
