package dev.freshet.stack.engines;

import java.util.List;
import java.util.concurrent.Callable;

/** A client's session. A result is its header, then its sorted rows, each joined by commas. */
public interface Session extends AutoCloseable {
  /** A DataFrame or prepared statement, which runs again at each call. */
  Callable<List<String>> hold(String sql) throws Exception;

  default List<String> run(String sql) throws Exception {
    return hold(sql).call();
  }

  /** A session whose client has DataFrames. */
  interface WithDataFrames extends Session {
    /**
     * A filtered DataFrame, which runs again at each call.
     *
     * @param source a table, a query, or the URL of CSV files with headers
     */
    Callable<List<String>> holdFiltered(String source, String condition, boolean cached);
  }
}
