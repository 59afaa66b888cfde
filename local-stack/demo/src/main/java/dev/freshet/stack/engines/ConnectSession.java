package dev.freshet.stack.engines;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A Spark Connect session. {@link Clients} loads this class beside the Connect client. */
public final class ConnectSession implements Session.WithDataFrames {
  private final SparkSession spark;

  public ConnectSession(String url) {
    spark = SparkSession.builder().remote(url).create();
  }

  @Override
  public Callable<List<String>> hold(String sql) {
    return collect(spark.sql(sql));
  }

  @Override
  public Callable<List<String>> holdFiltered(String source, String condition, boolean cached) {
    Dataset<Row> whole;
    if (source.contains(" ")) {
      whole = spark.sql(source);
    } else {
      whole =
          source.contains("://")
              ? spark.read().option("header", true).csv(source)
              : spark.table(source);
    }
    Dataset<Row> frame = whole.where(condition);
    return collect(cached ? frame.cache() : frame);
  }

  private static Callable<List<String>> collect(Dataset<Row> frame) {
    return () -> {
      List<Row> rows = frame.collectAsList();
      // A row has the columns that the server sent, whatever the client remembers.
      String[] header = rows.isEmpty() ? frame.columns() : rows.get(0).schema().fieldNames();
      return Stream.concat(
              Stream.of(String.join(",", header)),
              rows.stream().map(row -> row.mkString(",")).sorted())
          .toList();
    };
  }

  @Override
  public void close() {
    spark.stop();
  }
}
