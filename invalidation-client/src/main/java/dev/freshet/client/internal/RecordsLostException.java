package dev.freshet.client.internal;

/** The client cannot read on from its position, so it may have missed changes. */
final class RecordsLostException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whether reading the topic's tail again would only meet the same fault. */
  final boolean skipHistory;

  RecordsLostException(String reason, boolean skipHistory) {
    super(reason);
    this.skipHistory = skipHistory;
  }

  static RecordsLostException from(Object partitions) {
    return new RecordsLostException(
        "records of " + partitions + " were lost to retention, or the topic was created again",
        false);
  }
}
