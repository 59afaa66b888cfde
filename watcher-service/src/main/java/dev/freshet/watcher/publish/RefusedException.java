package dev.freshet.watcher.publish;

/** Kafka does not have the changes, and whoever sent them must try again. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  RefusedException(String reason) {
    super(reason, null, false, false);
  }
}
