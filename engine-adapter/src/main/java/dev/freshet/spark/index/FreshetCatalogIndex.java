package dev.freshet.spark.index;

import dev.freshet.spark.driver.Query;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.scala.Scala;
import dev.freshet.spark.shim.CatalogIndexBase;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;

/**
 * One query's index over metastore partitions. Spark prunes it later, or, for cached data, not
 * until the first fill. So it remembers what it was asked, and is its own dependency.
 */
final class FreshetCatalogIndex extends CatalogIndexBase implements Dependency {
  private final CatalogPartitions partitions;
  // Both guarded by this. An empty answer means that Spark listed for itself.
  private final Map<List<Expression>, Optional<CatalogPartitions.Selected>> answers =
      new HashMap<>();
  private Query query;

  FreshetCatalogIndex(
      SparkSession session, CatalogFileIndex stock, CatalogPartitions partitions, Query query) {
    super(session, stock);
    this.partitions = partitions;
    this.query = query;
  }

  @Override
  protected synchronized InMemoryFileIndex select(List<Expression> filters) {
    return answers
        .computeIfAbsent(filters, this::repaired)
        .map(partitions::index)
        .orElseGet(
            () ->
                ((CatalogFileIndex) partitions.listAnew())
                    .filterPartitions(Scala.<Expression>seq(filters)));
  }

  private Optional<CatalogPartitions.Selected> repaired(List<Expression> filters) {
    try {
      return Optional.of(partitions.select(query, filters, true));
    } catch (UncheckedIOException e) {
      Warnings.once("Could not repair " + table().identifier() + "; Spark lists it afresh", e);
      return Optional.empty();
    }
  }

  @Override
  public synchronized boolean holds(Query later) {
    if (later.startedAt() - query.startedAt() > 0) {
      query = later;
    }
    return answers.entrySet().stream()
        .allMatch(
            answer ->
                answer
                    .getValue()
                    .equals(Optional.of(partitions.select(later, answer.getKey(), true))));
  }
}
