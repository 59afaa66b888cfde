package dev.freshet.spark.lookup;

import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.version.Lookup;
import dev.freshet.spark.version.Marks;
import java.util.ArrayList;
import java.util.List;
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
import scala.Option;

/** Puts an earlier resolution of a view in the place of a new one. */
final class Replay {
  private Replay() {}

  /**
   * The old plan under the new one's column ids, to which the statement is already bound. Empty if
   * the view has come to mean something else, as it then would in stock Spark.
   */
  static Optional<LogicalPlan> of(View now, View then, BiPredicate<Lookup, Lookup> mayStandFor) {
    List<Lookup> fresh = Lookup.allIn(now);
    List<Lookup> old = Lookup.allIn(then);
    boolean same =
        !old.isEmpty()
            && now.desc().viewText().equals(then.desc().viewText())
            && now.schema().equals(then.schema())
            && partsOf(now.child()).equals(partsOf(then.child()))
            && IntStream.range(0, old.size())
                .allMatch(i -> mayStandFor.test(fresh.get(i), old.get(i)));
    if (!same) {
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
