package dev.freshet.watcher.source.poller;

import dev.freshet.client.protocol.Location;
import dev.freshet.watcher.change.Changes;
import dev.freshet.watcher.change.DeltaLogFile;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one scan saw.
 *
 * @param directories for each directory, its files as one string, {@code name/etag/name/etag/}.
 *     That takes a few bytes more than the names themselves, and most directories compare as equal.
 * @param tables the last commit of each Delta table. Their files are not in {@code directories}.
 */
record Snapshot(Map<Location, String> directories, Map<Location, LogEnd> tables) {
  static final Snapshot EMPTY = new Snapshot(Map.of(), Map.of());

  /** Stands for the ETag of a directory in a hierarchical namespace. */
  static final String DIRECTORY = "dir";

  /** The ETag tells a commit from the one with the same version in a table created again. */
  record LogEnd(long version, String etag) {}

  static void append(StringBuilder directory, String name, String etag) {
    directory.append(name).append('/').append(etag).append('/');
  }

  /** Adds to {@code changes} all that differs from an earlier snapshot. */
  void compareWith(Snapshot earlier, Changes changes, Instant time) {
    directories.forEach(
        (directory, files) ->
            compare(
                directory, earlier.directories.getOrDefault(directory, ""), files, changes, time));
    earlier.directories.forEach(
        (directory, files) -> {
          if (!directories.containsKey(directory)) {
            compare(directory, files, "", changes, time);
          }
        });
    tables.forEach((table, end) -> compare(table, earlier.tables.get(table), end, changes, time));
    earlier.tables.keySet().stream()
        .filter(table -> !tables.containsKey(table))
        .forEach(table -> changes.tree(table, time));
  }

  private static void compare(
      Location table, @Nullable LogEnd before, LogEnd now, Changes changes, Instant time) {
    if (now.equals(before)) {
      return;
    }
    // The data files were not listed, and some readers take them as plain Parquet.
    changes.tree(table, time);
    long first =
        before != null && before.version() < now.version() ? before.version() + 1 : now.version();
    for (long version = Math.max(first, now.version() - Scan.MAX_NEW_COMMITS);
        version <= now.version();
        version++) {
      changes.written(DeltaLogFile.commit(table, version), time);
    }
  }

  /**
   * Walks both in step. It is right in any order, and needs little memory when the orders agree.
   */
  private static void compare(
      Location directory, String before, String now, Changes changes, Instant time) {
    if (before.equals(now)) {
      return;
    }
    Set<String> gone = new HashSet<>();
    Set<String> fresh = new HashSet<>();
    int left = 0;
    int right = 0;
    while (left < before.length() || right < now.length()) {
      left = step(before, left, gone, fresh);
      right = step(now, right, fresh, gone);
      if (gone.size() + fresh.size() > Changes.MAX_FILES_PER_DIRECTORY) {
        changes.tree(directory, time);
        return;
      }
    }
    Set<String> freshNames = fresh.stream().map(Snapshot::name).collect(Collectors.toSet());
    gone.removeIf(entry -> freshNames.contains(name(entry)) && !isDirectory(entry));
    report(directory, gone, changes::deleted, changes, time);
    report(directory, fresh, changes::written, changes, time);
  }

  /** Takes one entry, which cancels its twin from the other side or else waits for it. */
  private static int step(String entries, int start, Set<String> own, Set<String> other) {
    if (start == entries.length()) {
      return start;
    }
    int end = entries.indexOf('/', entries.indexOf('/', start) + 1);
    String entry = entries.substring(start, end);
    if (!other.remove(entry)) {
      own.add(entry);
    }
    return end + 1;
  }

  private static void report(
      Location directory,
      Set<String> entries,
      BiConsumer<Location, Instant> asFile,
      Changes changes,
      Instant time) {
    for (String entry : entries) {
      Location location = directory.resolve(name(entry));
      if (isDirectory(entry)) {
        changes.tree(location, time);
      } else {
        asFile.accept(location, time);
      }
    }
  }

  private static String name(String entry) {
    return entry.substring(0, entry.indexOf('/'));
  }

  private static boolean isDirectory(String entry) {
    return entry.endsWith("/" + DIRECTORY);
  }
}
