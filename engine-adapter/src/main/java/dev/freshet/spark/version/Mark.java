package dev.freshet.spark.version;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A lookup's version as part of a relation, where Spark compares it. */
final class Mark {
  /*
   * Spark finds cached data by asking whether a query's plan equals an entry's key, and drops
   * cached data by asking whether the key equals some other plan. The first must tell versions
   * apart. The second must not: REFRESH TABLE, UNCACHE TABLE and a Delta write have to reach every
   * version, as they reach stock Spark's single entry. So equality is lopsided. A key also equals
   * the same relation in another version or in none, unless the user cached that one separately.
   */

  private final Lookup lookup;
  private final Version version;
  private final boolean inKey;
  private volatile @Nullable Lookup refill;

  Mark(Lookup lookup, Version version, boolean inKey) {
    this.lookup = lookup;
    this.version = version;
    this.inKey = inKey;
  }

  Lookup lookup() {
    return lookup;
  }

  boolean isInKey() {
    return inKey;
  }

  boolean hasVersionOf(Mark other) {
    return version.equals(other.version);
  }

  /** Whether this equals a relation that is the same but for its mark. */
  boolean matches(Mark other) {
    return hasVersionOf(other) || (inKey && !other.inKey && !other.lookup.isPersisted());
  }

  /** The same for a relation with no mark, given the object that Spark compares. */
  boolean matchesUnmarked(Object identity) {
    return inKey && version.persisted().versionOf(identity).map(version::equals).orElse(true);
  }

  /** Whether this is the key of the very DataFrame or temp view that an unmarked relation is in. */
  boolean isKeyOf(Object identity) {
    return inKey && version.persisted().versionOf(identity).filter(version::equals).isPresent();
  }

  /** Spark plans a key only to fill its entry again. */
  Lookup lookupForRefill() {
    Lookup next = lookup.forRefill();
    refill = next;
    return next;
  }

  /** Before Spark 4.1, an entry that is planned again keeps its old key. */
  Lookup latestLookup() {
    return Objects.requireNonNullElse(refill, lookup);
  }
}
