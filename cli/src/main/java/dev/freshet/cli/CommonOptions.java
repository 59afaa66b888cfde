package dev.freshet.cli;

import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of every command. */
final class CommonOptions {
  private static final int LONGEST_SECONDS = 3_600;

  @Option(names = "--json", description = "Print JSON, one object per line.")
  boolean json;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for each server. Default: ${DEFAULT-VALUE}.")
  int timeoutSeconds = 15;

  Duration timeout() {
    return seconds("--timeout", timeoutSeconds);
  }

  static Duration seconds(String option, int value) {
    if (value < 1 || value > LONGEST_SECONDS) {
      throw CommandFailure.misused(
          option + " must be from 1 to " + LONGEST_SECONDS + " seconds, but is " + value);
    }
    return Duration.ofSeconds(value);
  }
}
