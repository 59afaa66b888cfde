package dev.freshet.spark.lookup;

import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.relation.DataRelation;
import dev.freshet.spark.version.Lookup;
import dev.freshet.spark.version.Marks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/** Puts an earlier resolution of a view in the place of a new one. */
final class Replay {
  private Replay() {}

  /**
   * The view over the files that were found earlier. Empty if it has come to read something else,
   * as it then would in stock Spark.
   */
  static Optional<LogicalPlan> of(
      View now, LogicalPlan then, BiPredicate<Lookup, Lookup> mayStandFor) {
    List<Lookup> fresh = Lookup.allIn(now);
    List<Lookup> old = Lookup.allIn(then);
    if (old.isEmpty() || old.size() != fresh.size()) {
      return Optional.empty();
    }
    Map<Lookup, Lookup> earlier = new HashMap<>();
    boolean sameColumns = true;
    for (int i = 0; i < old.size(); i++) {
      DataRelation one = fresh.get(i).relation();
      DataRelation other = old.get(i).relation();
      if (!one.target().equals(other.target()) || !mayStandFor.test(fresh.get(i), old.get(i))) {
        return Optional.empty();
      }
      sameColumns &=
          one.kind() == other.kind() && one.node().schema().equals(other.node().schema());
      earlier.put(fresh.get(i), old.get(i));
    }
    if (sameColumns) {
      return Optional.of(
          Plans.replace(
              now,
              node ->
                  Lookup.of(node).map(earlier::get).map(was -> readAs(node, was)).orElse(node)));
    }
    return then instanceof View view ? withOldPlan(now, view) : Optional.empty();
  }

  /** Only the leaves go back, so functions, variables and settings are those of today. */
  private static LogicalPlan readAs(LogicalPlan leaf, Lookup earlier) {
    LogicalPlan old = earlier.relation().node();
    if (leaf instanceof LogicalRelation now && old instanceof LogicalRelation then) {
      return earlier.attachedTo(Plans.with(leaf, now.relation(), then.relation()));
    }
    if (leaf instanceof DataSourceV2Relation now && old instanceof DataSourceV2Relation then) {
      return earlier.attachedTo(Plans.with(leaf, now.table(), then.table()));
    }
    return earlier.attachedToCopyOf(leaf);
  }

  /** The old plan under the new one's column ids, for when a table has other columns now. */
  private static Optional<LogicalPlan> withOldPlan(View now, View then) {
    if (!now.desc().viewText().equals(then.desc().viewText())
        || !now.schema().equals(then.schema())
        || !partsOf(now.child()).equals(partsOf(then.child()))) {
      return Optional.empty();
    }
    LogicalPlan plan = Marks.withLookups(then.child(), lookup -> lookup);
    List<? extends NamedExpression> columns =
        plan instanceof Project top ? Scala.list(top.projectList()) : Scala.list(plan.output());
    List<Attribute> wanted = Scala.list(now.output());
    Project bound =
        new Project(
            Scala.<NamedExpression>seq(
                IntStream.range(0, wanted.size())
                    .mapToObj(i -> renamed(columns.get(i), wanted.get(i)))
                    .toList()),
            plan instanceof Project top ? top.child() : plan);
    return Optional.of(Plans.with(now, now.child(), bound));
  }

  /** The views and data that a plan is made of, whatever their files and columns. */
  private static List<Object> partsOf(LogicalPlan plan) {
    List<Object> parts = new ArrayList<>();
    for (LogicalPlan node : Plans.find(plan, LogicalPlan.class)) {
      if (node instanceof View view) {
        CatalogTable definition = view.desc();
        parts.add(List.of(definition.identifier(), definition.viewText(), definition.createTime()));
      } else if (node instanceof LeafNode) {
        parts.add(Lookup.of(node).map(own -> own.relation().target()).orElseGet(node::nodeName));
      }
    }
    return parts;
  }

  private static NamedExpression renamed(NamedExpression column, Attribute wanted) {
    if (column.exprId().equals(wanted.exprId())) {
      return column;
    }
    return new Alias(
        column instanceof Alias alias ? alias.child() : (Expression) column,
        wanted.name(),
        wanted.exprId(),
        column.qualifier(),
        Option.apply(wanted.metadata()),
        Scala.<String>seq(List.of()));
  }
}
