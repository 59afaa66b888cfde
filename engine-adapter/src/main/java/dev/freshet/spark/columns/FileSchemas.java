package dev.freshet.spark.columns;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.support.Caches;
import dev.freshet.spark.support.Warnings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.types.StructType;

/**
 * Remembers what each file of a table holds, so that only new and changed files are read. A file is
 * known by its status object, which a listing keeps for as long as the file stays the same.
 */
final class FileSchemas {
  /** Other formats than CSV take a job for each inference, so many new files go in groups. */
  private static final int GROUPS = 16;

  /** What some files hold between them. Void once one of them is gone. */
  private record Finding(List<StructType> schemas, int files) {}

  private final Cache<FileStatus, Finding> findings = Caches.builder().weakKeys().build();

  private final Warnings warnings;

  FileSchemas(Warnings warnings) {
    this.warnings = warnings;
  }

  /** What each list of files holds. The files that are not known yet are read together. */
  List<FoundSchemas> schemasOf(
      SparkSession session, HadoopFsRelation relation, List<List<FileStatus>> lists) {
    List<FileStatus> files = lists.stream().flatMap(List::stream).toList();
    List<FileStatus> unknown = unknown(files);
    if (!unknown.isEmpty()) {
      synchronized (this) {
        // Another query may have read them meanwhile. A group is judged by all of its files.
        infer(session, relation, unknown(Evolution.hasHeaders(relation) ? unknown : files));
      }
    }
    return lists.stream().map(this::schemasOf).toList();
  }

  private FoundSchemas schemasOf(List<FileStatus> files) {
    FoundSchemas found = new FoundSchemas();
    for (FileStatus file : files) {
      Finding finding = findings.getIfPresent(file);
      found.add(file, finding == null ? null : finding.schemas());
    }
    return found;
  }

  private List<FileStatus> unknown(List<FileStatus> files) {
    IdentityHashMap<Finding, Integer> members = new IdentityHashMap<>();
    for (FileStatus file : files) {
      Finding finding = findings.getIfPresent(file);
      if (finding != null && finding.files() > 1) {
        members.merge(finding, 1, Integer::sum);
      }
    }
    List<FileStatus> unknown = new ArrayList<>();
    for (FileStatus file : files) {
      Finding finding = findings.getIfPresent(file);
      if (finding == null || members.getOrDefault(finding, 1) < finding.files()) {
        unknown.add(file);
      }
    }
    return unknown;
  }

  private void infer(SparkSession session, HadoopFsRelation relation, List<FileStatus> files) {
    if (files.isEmpty()) {
      return;
    }
    if (Evolution.hasHeaders(relation)) {
      CsvInference.infer(session, relation, files)
          .forEach((file, schemas) -> findings.put(file, new Finding(schemas, 1)));
      return;
    }
    int size = (files.size() + GROUPS - 1) / GROUPS;
    for (int from = 0; from < files.size(); from += size) {
      inferGroup(session, relation, files.subList(from, Math.min(from + size, files.size())));
    }
  }

  private void inferGroup(SparkSession session, HadoopFsRelation relation, List<FileStatus> group) {
    Map<String, String> options = new HashMap<>(Scala.javaMap(relation.options()));
    options.keySet().removeIf(name -> name.matches("(?i)mergeSchema|inferSchema"));
    options.put("mergeSchema", "true");
    options.put("inferSchema", "true");
    options.put("dropFieldIfAllNull", "true");
    try {
      Finding finding =
          new Finding(
              Scala.optional(
                      relation
                          .fileFormat()
                          .inferSchema(session, Scala.map(options), Scala.<FileStatus>seq(group)))
                  .stream()
                  .toList(),
              group.size());
      group.forEach(file -> findings.put(file, finding));
    } catch (Exception e) {
      if (group.size() == 1 || Thread.currentThread().isInterrupted()) {
        findings.invalidateAll(group);
        warnings.once("Cannot infer from " + group.get(0).getPath(), e);
      } else {
        inferGroup(session, relation, group.subList(0, group.size() / 2));
        inferGroup(session, relation, group.subList(group.size() / 2, group.size()));
      }
    }
  }
}
