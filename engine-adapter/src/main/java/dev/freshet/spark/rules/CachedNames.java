package dev.freshet.spark.rules;

import dev.freshet.spark.driver.Query;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.scala.Plans;
import dev.freshet.spark.scala.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;

/**
 * Keeps a table or view cached when its columns change. Spark matches cached data by plan, so the
 * old entry would never be read again, and UNCACHE TABLE would not find it.
 */
final class CachedNames {
  private CachedNames() {}

  static void followDefinitions(Query query, LogicalPlan plan, CacheEntries entries) {
    List<SubqueryAlias> read = Plans.find(plan, SubqueryAlias.class);
    for (CacheEntries.Entry entry : entries.all()) {
      if (entry.builder().tableName().isDefined()
          && entry.plan() instanceof SubqueryAlias cached
          && read.stream().anyMatch(alias -> sameObject(alias, cached) && !alias.sameResult(cached))
          && CachedData.mayBeWatched(query, cached)) {
        try {
          follow(query, entries, entry, cached);
        } catch (Exception e) {
          Warnings.once("Could not cache " + cached.identifier() + " under its new columns", e);
        }
      }
    }
  }

  private static void follow(
      Query query, CacheEntries entries, CacheEntries.Entry entry, SubqueryAlias cached) {
    // The query may be an old DataFrame, so ask what the name means now.
    List<String> name = new ArrayList<>(Scala.list(cached.identifier().qualifier()));
    name.add(cached.identifier().name());
    if (Relations.resolve(query.session(), name) instanceof SubqueryAlias now
        && sameObject(now, cached)
        && !now.sameResult(cached)) {
      entries.exclusively(entry.builder(), still -> entries.replace(still, now));
    }
  }

  /** Two sessions can each have a temporary view of one name. */
  private static boolean sameObject(SubqueryAlias one, SubqueryAlias other) {
    return one.identifier().equals(other.identifier())
        && tempViewCreated(one).equals(tempViewCreated(other));
  }

  private static Optional<Long> tempViewCreated(SubqueryAlias alias) {
    return alias.child() instanceof View view && view.isTempView()
        ? Optional.of(view.desc().createTime())
        : Optional.empty();
  }
}
