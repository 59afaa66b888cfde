package dev.freshet.spark.index;

import dev.freshet.spark.scala.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;

/** The conditions of a query that partition values alone decide. */
public record PartitionFilter(List<Expression> conditions, List<Attribute> columns) {
  public static final PartitionFilter NONE = new PartitionFilter(List.of(), List.of());

  /** Picks them out of the filter that stands directly above a relation. */
  public static PartitionFilter from(Expression condition, Leaf leaf) {
    List<Attribute> output = Scala.list(leaf.node().output());
    List<Attribute> columns = new ArrayList<>();
    for (String name : leaf.relation().partitionSchema().fieldNames()) {
      output.stream().filter(column -> column.name().equalsIgnoreCase(name)).forEach(columns::add);
    }
    List<Expression> conditions = new ArrayList<>();
    split(condition, conditions);
    conditions.removeIf(
        part ->
            !part.deterministic()
                || SubqueryExpression.hasSubquery(part)
                || part.references().isEmpty()
                || !Scala.list(part.references().toSeq()).stream()
                    .allMatch(used -> columns.stream().anyMatch(used::semanticEquals)));
    return new PartitionFilter(conditions, columns);
  }

  private static void split(Expression condition, List<Expression> parts) {
    if (condition instanceof And both) {
      split(both.left(), parts);
      split(both.right(), parts);
    } else {
      parts.add(condition);
    }
  }

  java.util.function.Predicate<InternalRow> compile() {
    if (conditions.isEmpty()) {
      return values -> true;
    }
    Expression all = conditions.stream().reduce(And::new).orElseThrow();
    return Predicate.create(all, Scala.<Attribute>seq(columns))::eval;
  }
}
