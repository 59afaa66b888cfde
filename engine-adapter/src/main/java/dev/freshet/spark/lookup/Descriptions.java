package dev.freshet.spark.lookup;

import dev.freshet.spark.interop.Callers;
import dev.freshet.spark.interop.Internals;
import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.command.DescribeTableCommand;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.command.ShowColumnsCommand;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Makes DESCRIBE, SHOW COLUMNS and {@code listColumns} list the columns that a query would return.
 */
public record Descriptions(SparkSession session, ApplicationState shared) {
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof DescribeTableCommand describe) {
      return withCurrentColumns(
          plan,
          describe.table(),
          column ->
              RowFactory.create(
                  column.name(),
                  column.dataType().simpleString(),
                  Scala.optional(column.getComment()).orElse(null)));
    }
    if (plan instanceof ShowColumnsCommand show) {
      return withCurrentColumns(plan, show.tableName(), column -> RowFactory.create(column.name()));
    }
    // Other calls, such as tableExists, resolve the same plan and must not cost a lookup.
    if (plan instanceof ResolvedTable resolved
        && resolved.table() instanceof V1Table stored
        && Callers.include("listColumns")) {
      return currentColumns(stored.v1Table())
          .map(
              columns ->
                  new V1Table(
                      Internals.withArgument(stored.v1Table(), stored.v1Table().schema(), columns)))
          .map(current -> Plans.with(plan, stored, current))
          .orElse(plan);
    }
    return plan;
  }

  /** Empty if a query returns the stored columns, or fails. */
  private Optional<StructType> currentColumns(CatalogTable table) {
    try {
      return Optional.of(table)
          .filter(shared.columns()::follow)
          .map(any -> Plans.resolve(session, Scala.list(table.identifier().nameParts())).schema())
          .map(CharVarcharUtils::getRawSchema)
          .filter(current -> !current.catalogString().equals(table.schema().catalogString()));
    } catch (Exception e) {
      shared.monitor().warnings().survive("Describing " + table.identifier() + " as stored", e);
      return Optional.empty();
    }
  }

  /** Both commands begin with one row for each stored column. */
  private LogicalPlan withCurrentColumns(
      LogicalPlan command, TableIdentifier name, Function<StructField, Row> rowOf) {
    SessionCatalog catalog = session.sessionState().catalog();
    try {
      if (catalog.isTempView(name)) {
        return command;
      }
      CatalogTable table = catalog.getTableMetadata(name);
      StructType current = currentColumns(table).orElse(null);
      if (current == null) {
        return command;
      }
      List<Row> stock = Scala.list(((RunnableCommand) command).run(session));
      List<Row> rows = new ArrayList<>(List.of(current.fields()).stream().map(rowOf).toList());
      rows.addAll(stock.subList(table.schema().size(), stock.size()));
      return LocalRelation.fromExternalRows(command.output(), Scala.<Row>seq(rows));
    } catch (Exception e) {
      shared.monitor().warnings().survive("Describing " + name + " as the metastore has it", e);
      return command;
    }
  }
}
