package dev.freshet.spark.version;

import dev.freshet.spark.statement.Cost;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Map;

/** A relation with one lookup's files. Spark names the scan after it, so plans show the cost. */
public final class VersionedRelation extends HadoopFsRelation {
  private final transient HadoopFsRelation analysed;
  private final transient Mark mark;

  /** Whether the optimiser has chosen the index, for instance by pruning partitions. */
  private final boolean narrowed;

  private VersionedRelation(
      HadoopFsRelation parts,
      FileFormat format,
      HadoopFsRelation analysed,
      Mark mark,
      boolean narrowed) {
    super(
        parts.location(),
        parts.partitionSchema(),
        parts.dataSchema(),
        parts.bucketSpec(),
        format,
        parts.options(),
        parts.sparkSession());
    this.analysed = analysed;
    this.mark = mark;
    this.narrowed = narrowed;
  }

  static VersionedRelation of(HadoopFsRelation relation, Mark mark) {
    if (relation instanceof VersionedRelation marked) {
      return new VersionedRelation(
          marked.narrowed ? marked : marked.analysed,
          marked.fileFormat(),
          marked.analysed,
          mark,
          marked.narrowed);
    }
    FileFormat format = Objects.requireNonNullElse(mark.lookup().format(), relation.fileFormat());
    return new VersionedRelation(relation, format, relation, mark, false);
  }

  Mark mark() {
    return mark;
  }

  HadoopFsRelation unmarked() {
    return analysed;
  }

  /** Asks each time, because REFRESH TABLE also moves a plan that has not listed its files yet. */
  @Override
  public FileIndex location() {
    if (narrowed) {
      return super.location();
    }
    Lookup lookup = mark.lookup();
    return (mark.isInKey() ? lookup.indexOfOriginal() : lookup.inputs().index())
        .orElse(super.location());
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public HadoopFsRelation copy(
      FileIndex index,
      StructType partitionColumns,
      StructType columns,
      Option<BucketSpec> buckets,
      FileFormat format,
      Map<String, String> options,
      SparkSession session) {
    boolean chosen = narrowed || index != location();
    HadoopFsRelation parts =
        super.copy(
            chosen ? index : super.location(),
            partitionColumns,
            columns,
            buckets,
            format,
            options,
            session);
    return new VersionedRelation(parts, format, analysed, mark, chosen);
  }

  /** Spark's own relation equals only its own key, which Spark 3's ANALYZE looks for. */
  @Override
  public boolean canEqual(Object other) {
    return other instanceof VersionedRelation || mark.isKeyOf(other);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof HadoopFsRelation that) || !isReadLike(that)) {
      return false;
    }
    if (!(that instanceof VersionedRelation marked)) {
      return mark.matchesUnmarked(that) && analysed.location().equals(that.location());
    }
    if (narrowed || marked.narrowed) {
      return mark.hasVersionOf(marked.mark) && location().equals(marked.location());
    }
    return mark.hasVersionOf(marked.mark)
        || (mark.matches(marked.mark) && analysed.location().equals(marked.analysed.location()));
  }

  private boolean isReadLike(HadoopFsRelation that) {
    return dataSchema().equals(that.dataSchema())
        && partitionSchema().equals(that.partitionSchema())
        && bucketSpec().equals(that.bucketSpec())
        && fileFormat().equals(that.fileFormat())
        && options().equals(that.options());
  }

  /** Spark orders the operands of AND and OR by hash before it compares two plans. */
  @Override
  public int hashCode() {
    return analysed.hashCode();
  }

  @Override
  public String toString() {
    Cost cost = mark.lookup().found().cost();
    return cost == null ? super.toString() : super.toString() + " (Freshet: " + cost + ")";
  }
}
