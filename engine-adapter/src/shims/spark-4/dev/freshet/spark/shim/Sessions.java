package dev.freshet.spark.shim;

import org.apache.spark.sql.classic.SparkSession;

/** Spark 4's internals take the classic session, which is what a driver always has. */
public final class Sessions {
  private Sessions() {}

  public static SparkSession classic(org.apache.spark.sql.SparkSession session) {
    return (SparkSession) session;
  }
}
