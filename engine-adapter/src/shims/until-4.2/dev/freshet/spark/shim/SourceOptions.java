package dev.freshet.spark.shim;

import dev.freshet.spark.listing.Selection;
import scala.collection.immutable.Map;

/** Before Spark 4.3, hidden names are fixed and archives are not opened. */
public final class SourceOptions {
  private SourceOptions() {}

  public static String hiddenNames(Map<String, String> options) {
    return Selection.DEFAULT_HIDDEN;
  }

  public static boolean readsArchives(Map<String, String> options) {
    return false;
  }
}
