package dev.freshet.spark.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.support.Caches;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan$;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.jspecify.annotations.Nullable;

/** Finds the Spark Connect DataFrame that each part of a session's plans came from. */
public final class PlanIds {
  private static final TreeNodeTag<Object> PLAN_ID = LogicalPlan$.MODULE$.PLAN_ID_TAG();

  private final boolean analyserLosesIds;
  private final AtomicLong standInIds = new AtomicLong();
  private final Cache<Long, LogicalPlan> parsedByStandIn = Caches.builder().weakValues().build();

  public PlanIds(SparkSession session) {
    this.analyserLosesIds = session.version().startsWith("3.");
  }

  /**
   * Connect puts an SQL statement's id on its root, after parsing. Spark 3 loses it whenever a rule
   * replaces the root, but it keeps the ids of tables. So each table gets a negative id, which
   * stands for whatever id the root turns out to have.
   */
  public void parsed(LogicalPlan root) {
    if (analyserLosesIds && !(root instanceof Command)) {
      long standIn = standInIds.decrementAndGet();
      parsedByStandIn.put(standIn, root);
      tagTables(root, standIn);
    }
  }

  private static void tagTables(LogicalPlan plan, long standIn) {
    Plans.find(plan, UnresolvedRelation.class)
        .forEach(table -> table.setTagValue(PLAN_ID, standIn));
    for (UnresolvedWith with : Plans.find(plan, UnresolvedWith.class)) {
      Scala.list(with.innerChildren()).forEach(inner -> tagTables(inner, standIn));
    }
  }

  /** Each node's plan id, which is that of the nearest node above it to have one. */
  public IdentityHashMap<LogicalPlan, Long> in(LogicalPlan plan) {
    IdentityHashMap<LogicalPlan, Long> found = new IdentityHashMap<>();
    visit(plan, null, false, found, new HashMap<>());
    return found;
  }

  /** Inside a view, ids are those of the DataFrames that the view was made from. */
  private void visit(
      LogicalPlan node,
      @Nullable Long above,
      boolean inView,
      IdentityHashMap<LogicalPlan, Long> found,
      Map<Long, Long> ofCommonTables) {
    Long id = inView ? above : idOf(node).orElse(above);
    if (node instanceof CTERelationDef definition) {
      // Spark moves a WITH clause above the node that has the statement's id.
      id = ofCommonTables.getOrDefault(definition.id(), id);
    }
    if (id != null) {
      found.put(node, id);
      if (node instanceof CTERelationRef reference) {
        ofCommonTables.put(reference.cteId(), id);
      }
    }
    List<LogicalPlan> below = Plans.below(node);
    // A definition comes before its references, which must be seen first.
    Collections.reverse(below);
    for (LogicalPlan child : below) {
      visit(child, id, inView || node instanceof View, found, ofCommonTables);
    }
  }

  private Optional<Long> idOf(LogicalPlan node) {
    return tagOf(node)
        .flatMap(
            id ->
                id >= 0
                    ? Optional.of(id)
                    : Optional.ofNullable(parsedByStandIn.getIfPresent(id)).flatMap(PlanIds::tagOf))
        .filter(id -> id >= 0);
  }

  private static Optional<Long> tagOf(LogicalPlan node) {
    return Scala.optional(node.getTagValue(PLAN_ID)).map(Long.class::cast);
  }
}
