package dev.freshet.spark.version;

import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options of a DataSource V2 file source, which are all that can carry its version. */
final class VersionedOptions extends CaseInsensitiveStringMap {
  private final Mark mark;

  VersionedOptions(CaseInsensitiveStringMap options, Mark mark) {
    super(options.asCaseSensitiveMap());
    this.mark = mark;
  }

  Mark mark() {
    return mark;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof CaseInsensitiveStringMap that
        && (that instanceof VersionedOptions marked
            ? mark.matches(marked.mark)
            : mark.matchesUnmarked(that))
        && entrySet().equals(that.entrySet());
  }

  @Override
  @SuppressWarnings("RedundantOverride")
  public int hashCode() {
    return super.hashCode();
  }
}
