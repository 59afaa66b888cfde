package dev.freshet.spark.rules;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.spark.driver.Query;
import dev.freshet.spark.driver.Source.Handling;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.index.DeltaLogs;
import dev.freshet.spark.index.Dependency;
import dev.freshet.spark.index.HiveFiles;
import dev.freshet.spark.index.Leaf;
import dev.freshet.spark.scala.Plans;
import dev.freshet.spark.scala.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;

/** Keeps CACHE TABLE and {@code df.cache()} fresh. */
final class CachedData {
  /*
   * An entry is good while everything that its plan was built on still holds. That is known only
   * for a plan built under our eyes, so the first query to meet an entry has it planned again,
   * which is cheap because it has not been filled yet. A later query that finds it out of date
   * does the same. Nothing happens between queries, so a burst of changes costs one refill.
   */
  private static final Cache<CachedRDDBuilder, Basis> BASES =
      Caffeine.newBuilder().weakKeys().build();

  /** The plan of an entry, kept here because another thread may remove the entry at any time. */
  private record Basis(LogicalPlan plan, Optional<Proof> proof) {}

  private record Proof(long plannedFor, List<Dependency> dependencies) implements Dependency {
    @Override
    public boolean holds(Query query) {
      return plannedFor - query.startedAt() >= 0
          || dependencies.stream().allMatch(dependency -> dependency.holds(query));
    }
  }

  private CachedData() {}

  static void beforeLookup(Query query, LogicalPlan plan) {
    CacheEntries entries = new CacheEntries(query.session());
    if (!entries.all().isEmpty()) {
      Reentry.once(() -> CachedNames.followDefinitions(query, plan, entries));
      entries.all().forEach(CachedData::note);
    }
  }

  private static void note(CacheEntries.Entry entry) {
    BASES.asMap().putIfAbsent(entry.builder(), new Basis(entry.plan(), Optional.empty()));
  }

  /** The node itself if it is up to date, or else a plan with the same output that is. */
  static LogicalPlan current(Optimization run, InMemoryRelation cached) {
    Query query = run.query();
    CacheEntries entries = new CacheEntries(query.session());
    entries.holding(cached.cacheBuilder()).ifPresent(CachedData::note);
    Basis basis = BASES.getIfPresent(cached.cacheBuilder());
    if (basis == null) {
      return cached;
    }
    Optional<Proof> proof = basis.proof();
    if (proof.isEmpty() && !mayBeWatched(query, basis.plan())) {
      run.dependsOn(later -> !mayBeWatched(later, basis.plan()));
      return cached;
    }
    try {
      if (proof.isPresent() && proof.get().holds(query)) {
        run.dependsOn(proof.get());
        return cached;
      }
    } catch (Exception e) {
      Warnings.once("Could not check cached data against storage; reading past it", e);
      run.dependsOn(later -> false);
      return standIn(cached, query.session().sessionState().optimizer().execute(basis.plan()));
    }
    if (planAgain(run, entries, cached.cacheBuilder()) && proof.isPresent()) {
      countRefill(query, basis.plan());
    }
    return standIn(cached, Relations.plan(query.session(), basis.plan()).optimizedPlan());
  }

  /** A partition may lie anywhere, whatever the table's root. */
  static boolean mayBeWatched(Query query, LogicalPlan plan) {
    return Leaf.allIn(plan).stream()
        .anyMatch(
            leaf ->
                leaf.table().filter(table -> table.partitionColumnNames().nonEmpty()).isPresent()
                    || leaf.locations(query.driver()).stream().anyMatch(query::watches));
  }

  private static boolean planAgain(Optimization run, CacheEntries entries, CachedRDDBuilder stale) {
    synchronized (CacheEntries.LOCK) {
      Optional<CacheEntries.Entry> entry = entries.holding(stale);
      if (entry.isEmpty()) {
        return false;
      }
      LogicalPlan plan = entry.get().plan();
      List<Dependency> dependencies =
          run.dependenciesOf(
              () -> {
                for (Leaf leaf : Leaf.allIn(plan)) {
                  selfListing(run.query(), leaf).ifPresent(run::dependsOn);
                }
                entries.planAgain(entry.get());
              });
      Basis basis = new Basis(plan, Optional.of(new Proof(run.query().startedAt(), dependencies)));
      entries.of(plan).ifPresent(rebuilt -> BASES.put(rebuilt.builder(), basis));
      return true;
    }
  }

  /** What cached data rests on for the readers that are fresh by themselves when not cached. */
  static Optional<Dependency> selfListing(Query query, Leaf leaf) {
    if (leaf.handling() == Handling.DELTA) {
      return Optional.of(DeltaLogs.catchUp(query, leaf));
    }
    return leaf.handling() == Handling.HIVE
        ? leaf.table().map(table -> HiveFiles.dependency(query, table))
        : Optional.empty();
  }

  private static void countRefill(Query query, LogicalPlan plan) {
    Leaf.allIn(plan).stream()
        .flatMap(leaf -> leaf.locations(query.driver()).stream().limit(1))
        .findFirst()
        .ifPresent(location -> query.activity(location).cacheRefreshed());
  }

  /** Always a projection, as Spark would drop a relation that merely equals the old one. */
  private static LogicalPlan standIn(InMemoryRelation cached, LogicalPlan fresh) {
    List<Attribute> wanted = Scala.list(cached.output());
    LogicalPlan source =
        fresh instanceof InMemoryRelation again ? again.withOutput(cached.output()) : fresh;
    List<Attribute> given = Scala.list(source.output());
    return Plans.withOutput(source, wanted, column -> given.get(wanted.indexOf(column)));
  }
}
