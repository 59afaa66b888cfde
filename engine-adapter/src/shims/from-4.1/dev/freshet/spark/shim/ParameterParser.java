package dev.freshet.spark.shim;

import java.util.Optional;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** From Spark 4.1, {@code sql()} hands its parameters to the parser. */
public abstract class ParameterParser extends DelegatingParser {
  ParameterParser(ParserInterface next) {
    super(next);
  }

  @Override
  public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters)
      throws ParseException {
    Optional<LogicalPlan> own = statement(sql);
    return own.isPresent() ? own.get() : next.parsePlanWithParameters(sql, parameters);
  }
}
