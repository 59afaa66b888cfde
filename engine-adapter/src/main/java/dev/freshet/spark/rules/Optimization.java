package dev.freshet.spark.rules;

import dev.freshet.spark.driver.Driver;
import dev.freshet.spark.driver.Query;
import dev.freshet.spark.index.Dependency;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.jspecify.annotations.Nullable;

/**
 * One run of the optimiser. Spark optimises each subquery by itself and the outer plan last, and
 * cached plans are rebuilt in between. All of them share one {@link Query}.
 */
final class Optimization {
  private static final ThreadLocal<Optimization> CURRENT = new ThreadLocal<>();

  private final @Nullable Object tracker;
  private final Query query;
  private List<Dependency> dependencies = new ArrayList<>();
  private int depth;

  private Optimization(@Nullable Object tracker, Query query) {
    this.tracker = tracker;
    this.query = query;
  }

  static LogicalPlan of(
      LogicalPlan plan,
      SparkSession session,
      Driver driver,
      Function<Optimization, LogicalPlan> work) {
    Object tracker =
        QueryPlanningTracker.get().isDefined() ? QueryPlanningTracker.get().get() : null;
    Optimization run = CURRENT.get();
    if (run == null || (run.depth == 0 && (tracker == null || !tracker.equals(run.tracker)))) {
      run = new Optimization(tracker, Query.running(session, driver));
      CURRENT.set(run);
    }
    boolean outerPlanToCome = false;
    run.depth++;
    try {
      LogicalPlan result = work.apply(run);
      outerPlanToCome = plan instanceof Subquery;
      if (run.depth == 1 && !outerPlanToCome && tracker != null) {
        driver.repeatedActions().planned(tracker, run.query);
      }
      return result;
    } finally {
      if (--run.depth == 0 && !outerPlanToCome) {
        CURRENT.remove();
      }
    }
  }

  Query query() {
    return query;
  }

  void dependsOn(Dependency dependency) {
    dependencies.add(dependency);
  }

  /** What the plans that are optimised during some work rest on. */
  List<Dependency> dependenciesOf(Runnable work) {
    List<Dependency> outer = dependencies;
    dependencies = new ArrayList<>();
    try {
      work.run();
      return List.copyOf(dependencies);
    } finally {
      dependencies = outer;
    }
  }
}
