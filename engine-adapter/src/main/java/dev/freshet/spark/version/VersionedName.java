package dev.freshet.spark.version;

import java.util.Optional;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The name of a Hive table, which is the one part of its relation that can carry a version. */
final class VersionedName extends TableIdentifier {
  /** Null in the copy that a task takes to an executor. */
  private final transient @Nullable Mark mark;

  VersionedName(TableIdentifier name, Mark mark) {
    super(name.table(), name.database(), name.catalog());
    this.mark = mark;
  }

  Optional<Mark> mark() {
    return Optional.ofNullable(mark);
  }

  /** Keeps Spark's own name from equalling this one. */
  @Override
  public boolean canEqual(Object other) {
    return other instanceof VersionedName;
  }

  @Override
  public boolean equals(Object other) {
    if (mark == null || !super.equals(other)) {
      return super.equals(other);
    }
    return other instanceof VersionedName marked
        ? marked.mark().filter(mark::matches).isPresent()
        : mark.matchesUnmarked(other);
  }

  @Override
  @SuppressWarnings("RedundantOverride")
  public int hashCode() {
    return super.hashCode();
  }
}
