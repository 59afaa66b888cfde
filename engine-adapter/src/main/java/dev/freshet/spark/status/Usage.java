package dev.freshet.spark.status;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.relation.DataRelation;
import dev.freshet.spark.relation.RelationId;
import dev.freshet.spark.support.Caches;
import dev.freshet.spark.version.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What one session has read, and which of its lookups seem to be held in a DataFrame. */
public final class Usage {
  /*
   * A finished query and a held DataFrame look alike until the garbage collector has run. So a
   * lookup counts as held only on some sign: it has served two actions, or it is the DataFrame that
   * the session last used of those made by spark.table or spark.read for that data.
   */

  private static final int MOST_RELATIONS = 10_000;

  private final SparkSession session;
  private final Cache<RelationId, Boolean> read =
      Caches.builder().maximumSize(MOST_RELATIONS).build();
  private final Cache<Lookup, Boolean> wholeFrames = Caches.builder().weakKeys().build();
  private final Cache<Lookup, Integer> actions = Caches.builder().weakKeys().build();
  private final Cache<RelationId, Lookup> lastFrame = Caches.builder().weakValues().build();

  public Usage(SparkSession session) {
    this.session = session;
  }

  public void analysed(LogicalPlan plan) {
    Optional<Lookup> whole = Lookup.of(Plans.withoutAliases(plan));
    whole.ifPresent(lookup -> wholeFrames.put(lookup, true));
    whole
        .filter(lookup -> lookup.relation().table().isEmpty())
        .ifPresent(lookup -> lastFrame.put(lookup.relation().id(), lookup));
  }

  public void planned(LogicalPlan plan) {
    relationsIn(plan).forEach(relation -> read.put(relation.id(), true));
    if (Plans.isRunning(session, plan)) {
      for (Lookup lookup : Set.copyOf(Lookup.allIn(plan))) {
        actions.asMap().merge(lookup, 1, Integer::sum);
        if (wholeFrames.getIfPresent(lookup) != null) {
          lastFrame.put(lookup.relation().id(), lookup);
        }
      }
    }
  }

  /** A plan's relations as Spark resolved them, even if the plan has been prepared to run. */
  static List<DataRelation> relationsIn(LogicalPlan plan) {
    return Plans.find(plan, LeafNode.class).stream()
        .map(LogicalPlan.class::cast)
        .flatMap(
            leaf -> Lookup.of(leaf).map(Lookup::relation).or(() -> DataRelation.of(leaf)).stream())
        .toList();
  }

  Set<RelationId> relations() {
    return Set.copyOf(read.asMap().keySet());
  }

  List<Lookup> dataFrames() {
    return Stream.concat(
            lastFrame.asMap().values().stream(),
            actions.asMap().entrySet().stream()
                .filter(used -> used.getValue() > 1)
                .map(Map.Entry::getKey))
        .toList();
  }
}
