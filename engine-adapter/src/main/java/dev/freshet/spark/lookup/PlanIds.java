package dev.freshet.spark.lookup;

import dev.freshet.spark.interop.Plans;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan$;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Finds the Spark Connect DataFrame that each part of a plan came from. */
public final class PlanIds {
  private final Map<LogicalPlan, Long> found = new IdentityHashMap<>();
  private final Map<Long, Long> ofCommonTables = new HashMap<>();

  private PlanIds() {}

  /** Each node's plan id, which is that of the nearest node above it to have one. */
  public static Map<LogicalPlan, Long> of(LogicalPlan plan) {
    PlanIds ids = new PlanIds();
    ids.visit(plan, null, false);
    return ids.found;
  }

  /** Inside a view, ids are those of the DataFrames that the view was made from. */
  private void visit(LogicalPlan node, @Nullable Long above, boolean inView) {
    Option<Object> own = node.getTagValue(LogicalPlan$.MODULE$.PLAN_ID_TAG());
    Long id = own.isDefined() && !inView ? (Long) own.get() : above;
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
      visit(child, id, inView || node instanceof View);
    }
  }
}
