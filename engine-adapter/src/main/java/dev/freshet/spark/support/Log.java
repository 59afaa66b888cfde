package dev.freshet.spark.support;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts each line with "freshet", because Spark's log shows only a logger's last name. */
public final class Log {
  private static final Logger LOG = LoggerFactory.getLogger("dev.freshet.spark");

  private Log() {}

  public static void warn(String message) {
    warn(message, null);
  }

  public static void warn(String message, @Nullable Throwable cause) {
    LOG.warn("freshet: " + message, cause);
  }
}
