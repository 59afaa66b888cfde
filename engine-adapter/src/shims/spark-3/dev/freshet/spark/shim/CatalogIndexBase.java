package dev.freshet.spark.shim;

import dev.freshet.spark.interop.Scala;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import scala.collection.Seq;

/** Hides which {@code Seq} Spark passes. */
public abstract class CatalogIndexBase extends CatalogFileIndex {
  protected CatalogIndexBase(SparkSession session, CatalogFileIndex stock) {
    super(session, stock.table(), stock.sizeInBytes());
  }

  protected abstract InMemoryFileIndex select(List<Expression> filters);

  @Override
  public final InMemoryFileIndex filterPartitions(Seq<Expression> filters) {
    return select(Scala.list(filters));
  }
}
