package dev.freshet.stack.run;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What the demo and the system tests ask of Spark sessions. */
public final class Sessions {
  private Sessions() {}

  /** A new session in which Freshet is off, so that it behaves as stock Spark does. */
  public static SparkSession stock(SparkSession spark) {
    SparkSession session = spark.newSession();
    session.conf().set("spark.freshet.enabled", false);
    return session;
  }

  /** A query's rows as comma-separated text, sorted. */
  public static List<String> rows(SparkSession session, String query) {
    return session.sql(query).collectAsList().stream()
        .map(row -> row.mkString(","))
        .sorted()
        .toList();
  }

  /** The table's row of {@code SHOW FRESHNESS}. */
  public static Row freshness(SparkSession session, String table) {
    return session.sql("SHOW FRESHNESS FOR " + table).collectAsList().get(0);
  }

  /** Whether the table is live, degraded or unwatched. */
  public static String state(SparkSession session, String table) {
    return freshness(session, table).getAs("state");
  }
}
