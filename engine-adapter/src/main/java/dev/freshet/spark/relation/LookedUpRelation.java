package dev.freshet.spark.relation;

import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/**
 * One lookup's copy of a table's relation. It equals every other that stock Spark would have taken
 * from the same entry of its relation cache, whatever Freshet has changed since. Spark relies on
 * that to refuse a {@code saveAsTable} that would delete its own source.
 */
public final class LookedUpRelation extends HadoopFsRelation {
  private final transient Object origin;

  LookedUpRelation(HadoopFsRelation shared, Object origin) {
    super(
        shared.location(),
        shared.partitionSchema(),
        shared.dataSchema(),
        shared.bucketSpec(),
        shared.fileFormat(),
        shared.options(),
        shared.sparkSession());
    this.origin = origin;
  }

  @Override
  public boolean equals(Object other) {
    return (other instanceof LookedUpRelation that && origin.equals(that.origin))
        || super.equals(other);
  }

  @Override
  @SuppressWarnings("RedundantOverride")
  public int hashCode() {
    return super.hashCode();
  }
}
