package dev.freshet.client.internal;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The client's only way to log. Spark prints just the last part of a logger's name, so each message
 * starts with the project's name, and a search of a driver's log for it finds every line.
 */
final class Log {
  private static final String PREFIX = "freshet: ";

  private final Logger logger;

  Log(Class<?> owner) {
    this.logger = LoggerFactory.getLogger(owner);
  }

  void info(String format, Object... arguments) {
    logger.info(PREFIX + format, arguments);
  }

  /** As in SLF4J, a last argument that is an exception is logged with its stack trace. */
  void warn(String format, Object... arguments) {
    logger.warn(PREFIX + format, arguments);
  }
}
