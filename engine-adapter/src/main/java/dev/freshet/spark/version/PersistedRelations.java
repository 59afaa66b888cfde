package dev.freshet.spark.version;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.spark.relation.DataRelation;
import dev.freshet.spark.support.Caches;
import java.util.Optional;

/**
 * The versions of the analysed relations that users have cached. Spark 3 uncaches by the analysed
 * plan, which has no marks, and this tells whose plan that is.
 */
public final class PersistedRelations {
  private final Cache<Object, Version> byIdentity = Caches.builder().weakKeys().build();

  public Version newVersion() {
    return new Version(this);
  }

  void add(DataRelation relation, Version version) {
    byIdentity.asMap().putIfAbsent(relation.identity(), version);
  }

  Optional<Version> versionOf(Object identity) {
    return Optional.ofNullable(byIdentity.getIfPresent(identity));
  }
}
