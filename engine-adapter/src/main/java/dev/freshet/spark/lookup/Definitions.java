package dev.freshet.spark.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.client.protocol.Location;
import dev.freshet.spark.columns.Columns;
import dev.freshet.spark.files.PartitionFilter;
import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.relation.DataRelation;
import dev.freshet.spark.settings.Mode;
import dev.freshet.spark.settings.Setting;
import dev.freshet.spark.statement.Baseline;
import dev.freshet.spark.statement.Statement;
import dev.freshet.spark.support.Caches;
import dev.freshet.spark.version.Lookup;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.UnresolvedCatalogRelation;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table its current definition and columns, in the moment between Spark taking it from the
 * session's relation cache and binding names to it.
 */
final class Definitions {
  private static final TreeNodeTag<Boolean> DEFINED = new TreeNodeTag<>("freshet.defined");

  /**
   * How one of Spark's indexes came to be.
   *
   * @param origin shared with the index before it, if Freshet and not Spark dropped that
   * @param listed null if nobody saw Spark make the index
   */
  record History(Object origin, @Nullable Baseline listed) {}

  /**
   * An index that Freshet has dropped, and the history of the one that Spark makes in its place.
   */
  record Reload(FileIndex dropped, History next) {}

  private final SparkSession session;
  private final ApplicationState shared;
  private final Cache<FileIndex, History> histories = Caches.builder().weakKeys().build();

  private final DroppedIndexes dropped;

  Definitions(SparkSession session, ApplicationState shared) {
    this.session = session;
    this.shared = shared;
    this.dropped = new DroppedIndexes(session, shared, (table, index) -> originOf(index));
  }

  DroppedIndexes dropped() {
    return dropped;
  }

  /** The views and tables that Spark has just resolved. Each is returned once, or on a reload. */
  static List<LogicalPlan> undefinedIn(LogicalPlan plan) {
    List<LogicalPlan> names =
        NewNodes.in(plan).stream()
            .filter(node -> !Scala.optional(node.getTagValue(DEFINED)).orElse(false))
            .filter(node -> node instanceof View || tableOf(node).isPresent())
            .toList();
    names.forEach(node -> node.setTagValue(DEFINED, true));
    return names;
  }

  /** The table below an alias, or the target of an INSERT, if the relation cache holds its kind. */
  static Optional<DataRelation> tableOf(LogicalPlan node) {
    LogicalPlan table =
        node instanceof SubqueryAlias alias && alias.identifier().qualifier().nonEmpty()
            ? alias.child()
            : node instanceof InsertIntoStatement insert ? insert.table() : null;
    return table instanceof LogicalRelation && Lookup.of(table).isEmpty()
        ? DataRelation.of(table)
            .filter(relation -> relation.table().isPresent() && relation.hasFiles())
            .filter(relation -> relation.kind() != DataRelation.Kind.DELTA)
        : Optional.empty();
  }

  LogicalPlan define(Analysis analysis, LogicalPlan node, LogicalPlan plan) {
    DataRelation relation = tableOf(node).orElseThrow();
    CatalogTable cached = relation.table().orElseThrow();
    Statement statement = analysis.statement;
    boolean observing = Setting.MODE.in(session) == Mode.OBSERVE;
    @SuppressWarnings("ReferenceEquality")
    Optional<History> reload =
        Optional.ofNullable(analysis.reloads.get(cached.identifier()))
            .filter(begun -> begun.dropped() != relation.index())
            .map(Reload::next);
    reload.ifPresent(history -> histories.asMap().putIfAbsent(relation.index(), history));
    try {
      UnresolvedCatalogRelation entry = CatalogEntries.current(session, cached);
      if (reload.isEmpty() && isOutdated(statement, relation, entry.tableMeta(), observing)) {
        if (!observing) {
          return reloaded(analysis, node, relation, entry);
        }
        analysis.redefined.add(cached.identifier());
      }
      dropped.lookedUp(relation);
      return node instanceof SubqueryAlias alias && !observing && evolves(statement, relation)
          ? withCurrentColumns(analysis, alias, relation, plan)
          : node;
    } catch (UncheckedIOException | IllegalArgumentException e) {
      shared
          .monitor()
          .warnings()
          .survive("Could not check the columns of " + cached.identifier(), e);
      return node;
    }
  }

  private boolean isOutdated(
      Statement statement, DataRelation relation, CatalogTable now, boolean observing) {
    CatalogTable cached = relation.table().orElseThrow();
    List<Location> roots =
        statement.locate(
            Stream.of(cached, now).flatMap(table -> DataRelation.rootOf(table).stream()).toList());
    if (roots.isEmpty()) {
      return false;
    }
    if (CatalogEntries.differ(cached, now)) {
      return true;
    }
    if (relation.kind() == DataRelation.Kind.OTHER_INDEX && !observing) {
      // Refreshing the index in place would move the DataFrames that share it.
      Baseline listed = historyOf(relation.index()).listed();
      return listed == null || listed.isBehind(statement, roots);
    }
    // A table with no declared partitions gains columns from directories named like day=1.
    boolean repartitioned =
        relation.kind() == DataRelation.Kind.LISTED
            && cached.partitionColumnNames().isEmpty()
            && shared.tables().discovered(relation).partitionColumnsChanged(statement);
    return repartitioned
        || (relation.isRepairable()
            && shared.tables().filesOf(relation).hasBecomeStreamOutput(statement));
  }

  /** Has Spark build the relation again in the analyser's next round. */
  private LogicalPlan reloaded(
      Analysis analysis, LogicalPlan node, DataRelation relation, UnresolvedCatalogRelation entry) {
    History next = new History(originOf(relation.index()), Baseline.now(shared.monitor()));
    analysis.reloads.put(entry.tableMeta().identifier(), new Reload(relation.index(), next));
    dropped.remember(relation);
    session.sessionState().catalog().invalidateCachedTable(entry.tableMeta().identifier());
    LogicalPlan unresolved = Plans.with(node, relation.node(), entry);
    // A node with no tag at all would inherit those of the node that it replaces.
    unresolved.setTagValue(DEFINED, false);

    return unresolved;
  }

  private boolean evolves(Statement statement, DataRelation relation) {
    return relation.isRepairable()
        && shared.columns().follow(relation.table().orElseThrow())
        && !statement.locate(relation.roots()).isEmpty();
  }

  private LogicalPlan withCurrentColumns(
      Analysis analysis, SubqueryAlias alias, DataRelation relation, LogicalPlan plan) {
    Statement statement = analysis.statement;
    boolean live =
        statement.locate(relation.roots()).stream().allMatch(at -> statement.coverage(at).isLive());
    PartitionFilter read =
        live
            ? PartitionFilter.NONE
            : WrittenFilters.of(plan, alias, relation, shared.columns().lastOf(relation));
    Columns.Current current =
        shared
            .columns()
            .of(session, relation, () -> shared.tables().filesOf(relation).whole(statement, read))
            .orElse(null);
    if (current == null) {
      return alias;
    }
    if (current.columns().equals(relation.files().dataSchema())) {
      analysis.formats.put(relation.files(), current.format());
      return alias;
    }
    HadoopFsRelation evolved = relation.withColumns(current.columns(), current.format());
    return Plans.with(
        alias,
        alias.child(),
        LogicalRelation$.MODULE$.apply(evolved, relation.table().orElseThrow()));
  }

  /** Whether stock Spark would have answered both from one entry of its relation cache. */
  boolean haveOneOrigin(DataRelation one, DataRelation other) {
    return Stream.of(one, other).allMatch(each -> each.hasFiles() && each.table().isPresent())
        && originOf(one.index()).equals(originOf(other.index()));
  }

  Object originOf(FileIndex index) {
    return historyOf(index).origin();
  }

  private History historyOf(FileIndex index) {
    return Objects.requireNonNull(histories.get(index, key -> new History(new Object(), null)));
  }
}
