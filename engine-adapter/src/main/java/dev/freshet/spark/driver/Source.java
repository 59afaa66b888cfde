package dev.freshet.spark.driver;

import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;

/**
 * One thing that a query reads, as SHOW FRESHNESS lists it.
 *
 * @param name the catalog table, unless this is read by path
 */
public record Source(Optional<TableIdentifier> name, Optional<Path> root, Handling handling) {

  /** How Freshet keeps a source fresh. */
  public enum Handling {
    BY_PATH(""),
    WHOLE("refreshed whole, as its file index is not one of Spark's"),
    DELTA("Delta reads its own log; cached data and staleness limits are followed"),
    HIVE("Hive lists on each query; cached data is followed"),
    NOT_COVERED("not read through a file index");

    private final String note;

    Handling(String note) {
      this.note = note;
    }

    public String note() {
      return note;
    }
  }
}
