package dev.freshet.client.example;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.client.InvalidationClient;
import dev.freshet.client.protocol.Location;
import java.time.Duration;
import java.util.function.Function;

/** A Caffeine cache of things read from storage, which never serves one that has changed. */
final class FreshCache<V> {
  private record Stamped<V>(V value, long stamp) {}

  private final InvalidationClient client;
  private final Function<Location, V> storage;

  // Azure sends no event for some changes, so entries also have a maximum age.
  private final Cache<Location, Stamped<V>> cache =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofMinutes(15)).build();

  FreshCache(InvalidationClient client, Function<Location, V> storage) {
    this.client = client;
    this.storage = storage;
  }

  V get(Location location) {
    client.barrier();
    if (!client.coverage(location).isLive()) {
      return storage.apply(location);
    }
    Stamped<V> cached = cache.get(location, this::load);
    if (client.journal().changesSince(location, cached.stamp()).isEmpty()) {
      return cached.value();
    }
    Stamped<V> loaded = load(location);
    cache.put(location, loaded);
    return loaded.value();
  }

  private Stamped<V> load(Location location) {
    // Stamp first: a change during the read then counts as later than the value.
    long stamp = client.journal().stamp();
    return new Stamped<>(storage.apply(location), stamp);
  }
}
