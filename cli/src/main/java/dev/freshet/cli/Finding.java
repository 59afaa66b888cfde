package dev.freshet.cli;

import java.util.Locale;

/**
 * What the doctor found at one hop.
 *
 * @param fix what to do about it; empty if there is nothing to do
 */
record Finding(Result result, String detail, String fix) {

  enum Result {
    OK,
    /** Nothing is known to be wrong, and nothing proves that it works. */
    UNVERIFIED,
    /** It cannot be judged until another hop is mended. */
    SKIPPED,
    BROKEN;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Finding ok(String detail) {
    return new Finding(Result.OK, detail, "");
  }

  static Finding unverified(String detail, String fix) {
    return new Finding(Result.UNVERIFIED, detail, fix);
  }

  static Finding skipped(String detail) {
    return new Finding(Result.SKIPPED, detail, "");
  }

  static Finding broken(String detail, String fix) {
    return new Finding(Result.BROKEN, detail, fix);
  }

  boolean isBroken() {
    return result == Result.BROKEN;
  }
}
