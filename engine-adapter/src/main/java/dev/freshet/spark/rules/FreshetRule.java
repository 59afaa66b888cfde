package dev.freshet.spark.rules;

import dev.freshet.spark.driver.Driver;
import dev.freshet.spark.driver.Setting;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** A rule that obeys the off switch, and gives way to portable mode if Spark's internals differ. */
abstract class FreshetRule extends Rule<LogicalPlan> {
  final SparkSession session;

  FreshetRule(SparkSession session) {
    this.session = session;
  }

  abstract LogicalPlan apply(LogicalPlan plan, Driver driver, Setting.Mode mode);

  /** What the rule does in a session that has Freshet turned off. */
  LogicalPlan applyWhenOff(LogicalPlan plan, Driver driver) {
    return plan;
  }

  @Override
  public final LogicalPlan apply(LogicalPlan plan) {
    Optional<Driver> running = Driver.of(session);
    if (running.isEmpty()) {
      return plan;
    }
    Driver driver = running.get();
    try {
      return Setting.ENABLED.in(session)
          ? apply(plan, driver, driver.mode(session))
          : applyWhenOff(plan, driver);
    } catch (LinkageError e) {
      driver.fallBackToPortable(e);
      return plan;
    }
  }
}
