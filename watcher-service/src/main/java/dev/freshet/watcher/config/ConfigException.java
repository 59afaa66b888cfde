package dev.freshet.watcher.config;

/** The configuration is wrong. Each line of the message names a key and what to do about it. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ConfigException(String message) {
    super(message);
  }
}
