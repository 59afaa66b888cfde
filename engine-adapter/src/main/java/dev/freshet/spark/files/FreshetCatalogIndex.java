package dev.freshet.spark.files;

import dev.freshet.spark.shim.CatalogIndexBase;
import java.util.List;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;

/** Passes Spark's requests for metastore partitions to one lookup. */
final class FreshetCatalogIndex extends CatalogIndexBase implements Cloneable {
  private final CatalogFileIndex sparks;
  private volatile PartitionedFiles inputs;

  FreshetCatalogIndex(SparkSession session, CatalogFileIndex sparks, PartitionedFiles inputs) {
    super(session, sparks);
    this.sparks = sparks;
    this.inputs = inputs;
  }

  /** Spark's constructor would copy all of Hadoop's settings for each lookup. */
  FreshetCatalogIndex copyFor(PartitionedFiles other) {
    FreshetCatalogIndex copy = (FreshetCatalogIndex) Failable.get(super::clone);
    copy.inputs = other;
    return copy;
  }

  @Override
  protected InMemoryFileIndex select(List<Expression> filters) {
    return inputs.select(filters);
  }

  @Override
  public void refresh() {
    sparks.refresh();
  }
}
