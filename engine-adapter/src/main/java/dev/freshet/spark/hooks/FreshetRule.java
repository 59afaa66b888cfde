package dev.freshet.spark.hooks;

import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Passes a plan to one method of its session's adapter. */
final class FreshetRule extends Rule<LogicalPlan> {
  private final SessionAdapter adapter;
  private final BiFunction<SessionAdapter, LogicalPlan, LogicalPlan> hook;

  FreshetRule(SparkSession session, BiFunction<SessionAdapter, LogicalPlan, LogicalPlan> hook) {
    this.adapter = Application.adapterOf(session);
    this.hook = hook;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return hook.apply(adapter, plan);
  }
}
