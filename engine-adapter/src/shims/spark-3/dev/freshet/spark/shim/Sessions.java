package dev.freshet.spark.shim;

import org.apache.spark.sql.SparkSession;

/** Spark 3 has one session class. */
public final class Sessions {
  private Sessions() {}

  public static SparkSession classic(SparkSession session) {
    return session;
  }
}
