package dev.freshet.spark.shim;

import org.apache.spark.sql.catalyst.FileSourceOptions;
import scala.collection.immutable.Map;

/** From Spark 4.3, a reader chooses its hidden names and may open archives. */
public final class SourceOptions {
  private SourceOptions() {}

  public static String hiddenNames(Map<String, String> options) {
    return new FileSourceOptions(options).ignoredPathSegmentRegexPattern().pattern();
  }

  public static boolean readsArchives(Map<String, String> options) {
    return new FileSourceOptions(options).archiveFormatEnabled();
  }
}
