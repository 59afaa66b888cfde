package dev.freshet.client.internal;

import dev.freshet.client.Coverage;

/** Makes {@link Coverage} values, which users of the client only read. */
final class Coverages {
  private Coverages() {}

  static Coverage degraded(String reason) {
    return new Coverage(Coverage.State.DEGRADED, reason, false);
  }
}
