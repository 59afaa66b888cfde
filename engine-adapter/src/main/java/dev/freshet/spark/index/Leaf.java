package dev.freshet.spark.index;

import dev.freshet.client.protocol.Location;
import dev.freshet.spark.driver.Driver;
import dev.freshet.spark.driver.Source;
import dev.freshet.spark.driver.Source.Handling;
import dev.freshet.spark.scala.Plans;
import dev.freshet.spark.scala.Scala;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.jspecify.annotations.Nullable;

/** A relation in a plan, and what kind of care it needs. */
public record Leaf(
    LogicalPlan node,
    Handling handling,
    Optional<CatalogTable> table,
    List<Path> roots,
    @Nullable FileIndex fileIndex) {

  public static List<Leaf> allIn(LogicalPlan plan) {
    return Plans.find(plan, LeafNode.class).stream()
        .flatMap(node -> of((LogicalPlan) node).stream())
        .toList();
  }

  /** Empty for anything but a batch read of a user's data. */
  public static Optional<Leaf> of(LogicalPlan node) {
    if (node instanceof LogicalRelation logical && !logical.isStreaming()) {
      Optional<CatalogTable> table = Scala.optional(logical.catalogTable());
      return logical.relation() instanceof HadoopFsRelation files
          ? handling(files).map(handling -> indexed(node, handling, table, files.location()))
          : Optional.of(new Leaf(node, Handling.NOT_COVERED, table, List.of(), null));
    }
    if (node instanceof HiveTableRelation hive) {
      CatalogTable table = hive.tableMeta();
      List<Path> roots =
          Scala.optional(table.storage().locationUri()).map(Path::new).stream().toList();
      return Optional.of(new Leaf(node, Handling.HIVE, Optional.of(table), roots, null));
    }
    if (node instanceof DataSourceV2Relation v2) {
      return Optional.of(
          v2.table() instanceof FileTable files
              ? indexed(node, Handling.WHOLE, Optional.empty(), files.fileIndex())
              : new Leaf(node, Handling.NOT_COVERED, Optional.empty(), List.of(), null));
    }
    return Optional.empty();
  }

  private static Leaf indexed(
      LogicalPlan node, Handling handling, Optional<CatalogTable> table, FileIndex index) {
    return new Leaf(node, handling, table, Scala.list(index.rootPaths()), index);
  }

  private static Optional<Handling> handling(HadoopFsRelation relation) {
    FileIndex index = relation.location();
    String type = index.getClass().getName();
    if (type.contains(".sql.delta.") || type.contains(".transaction.tahoe.")) {
      // Delta's other indexes are pinned to a version, or read the log itself.
      return type.endsWith(".TahoeLogFileIndex") ? Optional.of(Handling.DELTA) : Optional.empty();
    }
    // Spark turns globbing off when it reads files that it has just listed, to infer a schema.
    if (type.startsWith(Leaf.class.getPackageName())
        || relation.options().contains("__globPaths__")
        || (index.rootPaths().nonEmpty()
            && index.rootPaths().head().toUri().getPath().contains("/_delta_log/"))) {
      return Optional.empty();
    }
    boolean known =
        (index.getClass() == InMemoryFileIndex.class
                && !filtersPaths(((InMemoryFileIndex) index).hadoopConf()))
            || (index.getClass() == CatalogFileIndex.class
                && index.partitionSchema().nonEmpty()
                && !filtersPaths(((CatalogFileIndex) index).hadoopConf()));
    return Optional.of(known ? Handling.BY_PATH : Handling.WHOLE);
  }

  private static boolean filtersPaths(Configuration hadoop) {
    return hadoop.get("mapreduce.input.pathFilter.class") != null;
  }

  public FileIndex index() {
    return Objects.requireNonNull(fileIndex);
  }

  /** The relation of a leaf that is repaired by path. */
  public HadoopFsRelation relation() {
    return (HadoopFsRelation) ((LogicalRelation) node).relation();
  }

  /** The roots that lie in Azure storage. */
  public List<Location> locations(Driver driver) {
    return roots.stream().flatMap(root -> driver.locate(root).stream()).toList();
  }

  public Source source() {
    return new Source(table.map(CatalogTable::identifier), roots.stream().findFirst(), handling);
  }
}
