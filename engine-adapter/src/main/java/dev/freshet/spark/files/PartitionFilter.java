package dev.freshet.spark.files;

import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.relation.DataRelation;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The conditions of a statement that a relation's partition values alone decide. */
public record PartitionFilter(List<Expression> conditions, List<Attribute> columns) {
  public static final PartitionFilter NONE = new PartitionFilter(List.of(), List.of());

  /** Picks them out of conditions that every row read from the relation must meet. */
  public static PartitionFilter from(List<Expression> conditions, DataRelation relation) {
    List<Attribute> output = Scala.list(relation.node().output());
    List<Attribute> columns = new ArrayList<>();
    for (String name : relation.files().partitionSchema().fieldNames()) {
      output.stream().filter(column -> column.name().equalsIgnoreCase(name)).forEach(columns::add);
    }
    return new PartitionFilter(
        conditions.stream()
            .filter(condition -> !condition.references().isEmpty() && isPlain(condition, columns))
            .toList(),
        columns);
  }

  /** Anything else may not be ready to evaluate, or may give another answer when the query runs. */
  private static boolean isPlain(Expression part, List<Attribute> columns) {
    if (part instanceof Attribute used) {
      return columns.stream().anyMatch(column -> column.exprId().equals(used.exprId()));
    }
    boolean known =
        part instanceof Literal
            || part instanceof Cast
            || part instanceof BinaryComparison
            || part instanceof In
            || part instanceof And
            || part instanceof Or
            || part instanceof Not
            || part instanceof IsNull
            || part instanceof IsNotNull;
    return known && Scala.list(part.children()).stream().allMatch(child -> isPlain(child, columns));
  }

  /** A constant as a value of a column's type, or null if it is none. */
  public static @Nullable Object tryCast(Literal value, DataType type, String timeZone) {
    return Cast.canAnsiCast(value.dataType(), type)
        ? new Cast(value, type, Option.apply(timeZone), EvalMode.TRY()).eval(InternalRow.empty())
        : null;
  }

  /** Whether it compares a column with a constant that the column's type cannot hold. */
  boolean hasValueBeyondItsColumn(String timeZone) {
    return conditions.stream()
        .filter(condition -> condition.references().size() == 1)
        .anyMatch(
            part ->
                hasValueBeyond(
                    part, Scala.list(part.references().toSeq()).get(0).dataType(), timeZone));
  }

  private static boolean hasValueBeyond(Expression part, DataType type, String timeZone) {
    return part instanceof Literal constant
        ? constant.value() != null && tryCast(constant, type, timeZone) == null
        : Scala.list(part.children()).stream().anyMatch(own -> hasValueBeyond(own, type, timeZone));
  }

  boolean admitsAll() {
    return conditions.isEmpty();
  }

  java.util.function.Predicate<InternalRow> compile() {
    Expression all = conditions.stream().reduce(And::new).orElseThrow();
    return Predicate.create(all, Scala.<Attribute>seq(columns))::eval;
  }
}
