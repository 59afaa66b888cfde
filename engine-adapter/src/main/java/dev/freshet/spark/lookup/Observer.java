package dev.freshet.spark.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.client.protocol.Location;
import dev.freshet.spark.cache.CacheEntry;
import dev.freshet.spark.cache.CacheLedger;
import dev.freshet.spark.cache.Versions;
import dev.freshet.spark.files.FileLists;
import dev.freshet.spark.files.Inputs;
import dev.freshet.spark.files.ListedFiles;
import dev.freshet.spark.formats.HiveFiles;
import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.relation.DataRelation;
import dev.freshet.spark.statement.Baseline;
import dev.freshet.spark.statement.Cost;
import dev.freshet.spark.statement.Statement;
import dev.freshet.spark.support.Caches;
import dev.freshet.spark.support.Log;
import dev.freshet.spark.version.Lookup;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.jspecify.annotations.Nullable;

/** Observe mode: reports the queries that a repair would have changed, and changes nothing. */
final class Observer {
  /**
   * What a repair would have given one lookup.
   *
   * @param outdated the lookups in the cache that it would have kept away from
   */
  private record Repair(Inputs inputs, boolean redefined, Set<Lookup> outdated) {}

  private final SparkSession session;
  private final ApplicationState shared;
  private final CacheLedger ledger;
  private final TempViews tempViews;
  private final Cache<Lookup, Repair> repairs = Caches.builder().weakKeys().build();

  Observer(SparkSession session, ApplicationState shared, CacheLedger ledger, TempViews tempViews) {
    this.session = session;
    this.shared = shared;
    this.ledger = ledger;
    this.tempViews = tempViews;
  }

  /** Completes lookups with what stock Spark reads, and remembers what they should have read. */
  void observe(Analysis analysis, List<Lookup> lookups, Inputs current, Baseline at) {
    DataRelation relation = lookups.get(0).relation();
    Inputs sparks =
        switch (relation.kind()) {
          case LISTED -> ListedFiles.asSparkListed(relation.index());
          case METASTORE_PARTITIONS -> new HiveFiles(relation.table().orElseThrow());
          default -> current;
        };
    lookups.forEach(lookup -> lookup.complete(new Lookup.Found(sparks, null, null, at)));
    Set<Lookup> outdated = Collections.newSetFromMap(new WeakHashMap<>());
    ledger.entries().stream()
        .flatMap(entry -> entry.lookups().stream())
        .filter(cached -> cached.relation().cacheKey().equals(relation.cacheKey()))
        .filter(cached -> !Versions.isSame(cached.inputs(), current, analysis.statement))
        .forEach(outdated::add);
    boolean redefined =
        relation
            .table()
            .filter(table -> analysis.redefined.contains(table.identifier()))
            .isPresent();
    lookups.forEach(lookup -> repairs.put(lookup, new Repair(current, redefined, outdated)));
  }

  /** Logs and counts the stale reads of a plan, if it is that of the action under way. */
  void report(LogicalPlan plan) {
    if (repairs.estimatedSize() == 0 || !Plans.isRunning(session, plan)) {
      return;
    }
    try {
      Map<Location, String> stale = new HashMap<>();
      visit(new Statement(session, shared.monitor()), plan, plan, stale);
      stale.forEach(
          (root, what) -> {
            shared.monitor().costAt(root).add(Cost.Count.STALE_READS, 1);
            Log.warn(
                "Stale query (SQL execution %d): %s at %s is out of date"
                    .formatted(Plans.execution(session).orElseThrow(), what, root));
          });
    } catch (Exception e) {
      shared.monitor().warnings().survive("Could not tell whether a query is stale", e);
    }
  }

  private void visit(
      Statement now, LogicalPlan node, LogicalPlan plan, Map<Location, String> stale) {
    if (Plans.withoutAliases(node) instanceof View view && tempViews.asCached(view).isPresent()) {
      return;
    }
    Optional<CacheEntry> hit =
        ledger.entries().stream().filter(entry -> node.sameResult(entry.key())).findFirst();
    if (hit.isEmpty() && !(node instanceof LeafNode)) {
      Plans.below(node).forEach(child -> visit(now, child, plan, stale));
      return;
    }
    for (Lookup lookup : Lookup.allIn(node)) {
      Repair repair = repairs.getIfPresent(lookup);
      String what = repair == null ? null : outOfDate(now, lookup, repair, hit, plan);
      if (what != null) {
        now.locate(lookup.relation().roots()).stream().limit(1).forEach(at -> stale.put(at, what));
      }
    }
  }

  private @Nullable String outOfDate(
      Statement now, Lookup lookup, Repair repair, Optional<CacheEntry> hit, LogicalPlan plan) {
    if (repair.redefined()) {
      return "the definition of the table";
    }
    if (hit.isPresent()) {
      return Collections.disjoint(hit.get().lookups(), repair.outdated())
          ? null
          : "the cached data";
    }
    DataRelation relation = lookup.relation();
    if (!relation.isRepairable() || relation.table().isEmpty()) {
      return null;
    }
    boolean behind =
        Pushdown.filtersOf(List.of(lookup), plan).stream()
            .anyMatch(
                filter ->
                    relation.kind() == DataRelation.Kind.LISTED
                        ? FileLists.scanDifferently(
                            relation.index(), repair.inputs().index().orElseThrow(), filter)
                        : shared.tables().partitions(relation).sparkIsBehind(now, filter));
    if (!behind && relation.kind() == DataRelation.Kind.METASTORE_PARTITIONS) {
      // A repair would keep what this action reads, so later changes are not staleness.
      repairs.invalidate(lookup);
    }
    return behind ? "the file list" : null;
  }
}
