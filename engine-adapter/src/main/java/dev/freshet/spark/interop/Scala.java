package dev.freshet.spark.interop;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.JavaConverters;
import scala.collection.immutable.HashMap;
import scala.collection.immutable.Seq;

/** Conversions that link on both Scala 2.12 and 2.13. */
@SuppressWarnings("deprecation") // JavaConverters is the one converter that both have.
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(Collection<? extends T> items) {
    return JavaConverters.asScalaBuffer(new ArrayList<T>(items)).toVector();
  }

  /** A change to the list changes the buffer. */
  public static <T> List<T> view(scala.collection.mutable.Buffer<T> items) {
    return JavaConverters.bufferAsJavaList(items);
  }

  public static <T> List<T> list(scala.collection.Iterable<T> items) {
    List<T> list = new ArrayList<>();
    for (Iterator<T> rest = items.iterator(); rest.hasNext(); ) {
      list.add(rest.next());
    }
    return list;
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    HashMap<K, V> map = new HashMap<>();
    for (Map.Entry<K, V> entry : entries.entrySet()) {
      map = map.updated(entry.getKey(), entry.getValue());
    }
    return map;
  }

  /** A map from {@link #map} with one entry set. They share all the others. */
  public static <K, V> scala.collection.immutable.Map<K, V> with(
      scala.collection.immutable.Map<K, V> map, K key, V value) {
    return ((HashMap<K, V>) map).updated(key, value);
  }

  public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> entries) {
    Map<K, V> map = new LinkedHashMap<>();
    for (Tuple2<K, V> entry : list(entries)) {
      map.put(entry._1(), entry._2());
    }
    return map;
  }

  public static <T> Optional<T> optional(Option<T> option) {
    return option.isDefined() ? Optional.of(option.get()) : Optional.empty();
  }

  public static <T> Iterator<T> iterator(java.util.Iterator<T> items) {
    return JavaConverters.asScalaIterator(items);
  }

  /** A data source option, whose name Spark reads in any letter case. */
  public static Optional<String> option(scala.collection.Map<String, String> options, String name) {
    for (Iterator<Tuple2<String, String>> rest = options.iterator(); rest.hasNext(); ) {
      Tuple2<String, String> entry = rest.next();
      if (entry._1().equalsIgnoreCase(name)) {
        return Optional.ofNullable(entry._2());
      }
    }
    return Optional.empty();
  }

  public static boolean flag(scala.collection.Map<String, String> options, String name) {
    return option(options, name).map(Boolean::parseBoolean).orElse(false);
  }
}
