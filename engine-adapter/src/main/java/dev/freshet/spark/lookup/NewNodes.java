package dev.freshet.spark.lookup;

import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.relation.DataRelation;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Finds the parts of a plan that Spark has just resolved, as against those of older DataFrames. */
public final class NewNodes {
  /** Spark's own flag for this is lost when it copies a subtree, as it does for a self-join. */
  private static final TreeNodeTag<Boolean> OLD = new TreeNodeTag<>("freshet.old");

  private NewNodes() {}

  /** The new aliases, views, inserts and relations. Spark analyses each subquery by itself. */
  public static List<LogicalPlan> in(LogicalPlan plan) {
    List<LogicalPlan> found = new ArrayList<>();
    collect(plan, found);
    return found;
  }

  private static void collect(LogicalPlan node, List<LogicalPlan> found) {
    if (node.getTagValue(OLD).isDefined() || (node.analyzed() && !isShared(node))) {
      return;
    }
    boolean named = (node instanceof SubqueryAlias || node instanceof View) && node.resolved();
    if (named || node instanceof InsertIntoStatement || DataRelation.of(node).isPresent()) {
      found.add(node);
    }
    Scala.list(node.children()).forEach(child -> collect(child, found));
  }

  /** From now on these nodes are values, even if the session's settings change. */
  public static void close(List<LogicalPlan> nodes) {
    nodes.stream()
        .filter(node -> !isShared(node) && !(node instanceof InsertIntoStatement))
        .forEach(node -> node.setTagValue(OLD, true));
  }

  /** A session keeps one node for each table, so only the alias above it can tell its age. */
  private static boolean isShared(LogicalPlan node) {
    return node instanceof LogicalRelation relation && relation.catalogTable().isDefined();
  }
}
