package dev.freshet.bench.command;

import dev.freshet.bench.report.Environment;
import dev.freshet.bench.report.Results;
import dev.freshet.bench.report.SuiteResult;
import dev.freshet.bench.run.Run;
import dev.freshet.stack.run.SparkSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The JVM of one suite. It prints the tables, and leaves the result in its scratch directory. */
public final class SuiteMain {
  private SuiteMain() {}

  /** Takes the suite's name, {@code quick} or {@code full}, and an empty directory. */
  public static void main(String[] args) throws IOException {
    Run run = new Run(args[1].equals("quick"), Path.of(args[2]).toAbsolutePath());
    SparkSettings.writeHostsFile(run.dir());
    Environment environment = Machine.describe();
    Instant start = Instant.now();
    String failure = null;
    try {
      Suites.named(args[0]).factory().get().run(run);
    } catch (Throwable e) {
      e.printStackTrace();
      failure = e.toString();
    }
    SuiteResult result = result(args[0], run, start, environment, failure);
    System.out.print("\n" + result.tables());
    Results.in(resultDir(run.dir())).put(result);
    // Spark and Kafka leave threads behind.
    System.exit(failure == null ? 0 : 1);
  }

  static Path resultDir(Path scratch) {
    return scratch.resolve("result");
  }

  static SuiteResult result(
      String suite, Run run, Instant start, Environment environment, @Nullable String failure) {
    return new SuiteResult(
        suite,
        run.pick("quick", "full"),
        start.truncatedTo(ChronoUnit.SECONDS).toString(),
        Duration.between(start, Instant.now()).toMillis() / 1e3,
        environment,
        failure,
        run.sections());
  }
}
