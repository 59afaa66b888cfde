package dev.freshet.spark.rules;

import dev.freshet.spark.scala.Internals;
import dev.freshet.spark.scala.Scala;
import dev.freshet.spark.shim.Sessions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import scala.Function1;
import scala.collection.Seq;

/** Spark's cached plans, one at a time. Its public calls can only refresh them by the lot. */
@SuppressWarnings("ReferenceEquality") // Equal entries can rest on different files.
record CacheEntries(SparkSession session) {
  /** Held while an entry is replaced, so that racing queries replace it once. */
  static final Object LOCK = new Object();

  record Entry(LogicalPlan plan, CachedRDDBuilder builder) {}

  List<Entry> all() {
    return Scala.list(Internals.<Seq<CachedData>>field(manager(), CacheManager.class, "cachedData"))
        .stream()
        .map(data -> new Entry(data.plan(), data.cachedRepresentation().cacheBuilder()))
        .toList();
  }

  Optional<Entry> holding(CachedRDDBuilder builder) {
    return all().stream().filter(entry -> entry.builder() == builder).findFirst();
  }

  Optional<Entry> of(LogicalPlan plan) {
    return all().stream().filter(entry -> entry.plan().sameResult(plan)).findFirst();
  }

  /** Frees the entry's data and plans it again. It stays cached, and fills when next read. */
  void planAgain(Entry entry) {
    Function1<CachedData, Object> isEntry =
        data -> data.cachedRepresentation().cacheBuilder() == entry.builder();
    Internals.call(manager(), "recacheByCondition", session, isEntry);
  }

  /** Caches another plan in the entry's place, under the same name and storage level. */
  void replace(Entry entry, LogicalPlan plan) {
    manager().uncacheQuery(Sessions.classic(session), entry.plan(), false, false);
    manager()
        .cacheQuery(
            Sessions.classic(session),
            plan,
            entry.builder().tableName(),
            entry.builder().storageLevel());
  }

  private CacheManager manager() {
    return session.sharedState().cacheManager();
  }
}
