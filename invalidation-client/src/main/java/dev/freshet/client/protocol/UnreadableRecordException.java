package dev.freshet.client.protocol;

/** A record does not say what changed, so its reader must assume that anything may have. */
public final class UnreadableRecordException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  UnreadableRecordException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
