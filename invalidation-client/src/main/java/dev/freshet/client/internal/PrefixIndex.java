package dev.freshet.client.internal;

import dev.freshet.client.protocol.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the sources of a location in time proportional to its depth. Not changed once built. */
final class PrefixIndex {
  private final Map<String, PrefixIndex> children = new HashMap<>();
  private final List<SourceHealth> sources = new ArrayList<>();

  /**
   * What watches a location.
   *
   * @param covering the sources with a prefix at or above it
   * @param partly whether some prefix lies below it
   */
  record Match(List<SourceHealth> covering, boolean partly) {}

  static PrefixIndex of(Collection<SourceHealth> sources) {
    PrefixIndex top = new PrefixIndex();
    for (SourceHealth source : sources) {
      for (Location prefix : source.key.prefixes()) {
        PrefixIndex node = top;
        for (String segment : prefix.segments()) {
          node = node.children.computeIfAbsent(segment, absent -> new PrefixIndex());
        }
        node.sources.add(source);
      }
    }
    return top;
  }

  Match match(Location location) {
    List<SourceHealth> covering = new ArrayList<>();
    PrefixIndex node = this;
    for (String segment : location.segments()) {
      node = node.children.get(segment);
      if (node == null) {
        return new Match(covering, false);
      }
      covering.addAll(node.sources);
    }
    return new Match(covering, !node.children.isEmpty());
  }
}
