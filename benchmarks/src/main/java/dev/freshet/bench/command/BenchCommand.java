package dev.freshet.bench.command;

import dev.freshet.bench.report.Results;
import dev.freshet.bench.report.SuiteResult;
import dev.freshet.bench.report.Targets;
import dev.freshet.bench.run.Run;
import dev.freshet.stack.Checkout;
import dev.freshet.stack.ChildProcess;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * {@code ./bench}: exits with 1 if a suite fails and 2 if it is misused, but 0 for a missed target.
 */
public final class BenchCommand {
  private static final int INTERRUPTED = 130;

  private BenchCommand() {}

  public static void main(String[] args) throws InterruptedException {
    Options options;
    try {
      options = Options.parse(args);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n\n" + Options.usage());
      System.exit(2);
      return;
    }
    if (options.help()) {
      System.out.println(Options.usage());
      return;
    }
    try {
      System.exit(runAll(options) ? 0 : 1);
    } catch (IOException e) {
      System.err.println("Cannot run the benchmarks: " + e);
      System.exit(1);
    }
  }

  private static boolean runAll(Options options) throws IOException, InterruptedException {
    Results results = Results.in(options.out());
    List<SuiteResult> ran = new ArrayList<>();
    for (String suite : options.suites()) {
      System.out.println("## " + suite + ": " + Suites.named(suite).description());
      SuiteResult result = runInOwnJvm(suite, options);
      results.put(result);
      ran.add(result);
    }
    System.out.print(Targets.table(ran));
    for (SuiteResult result : ran) {
      String outcome =
          result.failure() == null
              ? ""
              : ", FAILED: " + result.failure() + "\n  Logs: " + scratch(result.suite());
      System.out.println(result.suite() + ": " + Math.round(result.seconds()) + " s" + outcome);
    }
    if (options.quick()) {
      System.out.println("A quick run has cold JVMs and few rounds. Judge targets by a full one.");
    }
    System.out.println("Results are in " + options.out());
    return ran.stream().allMatch(result -> result.failure() == null);
  }

  private static SuiteResult runInOwnJvm(String suite, Options options)
      throws IOException, InterruptedException {
    Run run = new Run(options.quick(), scratch(suite));
    FileUtils.cleanDirectory(Files.createDirectories(run.dir()).toFile());
    List<String> arguments = new ArrayList<>();
    arguments.add("@" + Checkout.resolve("benchmarks/target/spark-jvm.options"));
    arguments.add("-Dfreshet.log=" + run.dir().resolve("spark.log"));
    if (options.profile()) {
      arguments.add("-XX:FlightRecorderOptions=stackdepth=512");
      arguments.add(
          "-XX:StartFlightRecording=settings=profile,filename="
              + options.out().resolve(suite + ".jfr"));
    }
    arguments.addAll(
        List.of("-cp", System.getProperty("java.class.path"), SuiteMain.class.getName()));
    arguments.addAll(List.of(suite, run.pick("quick", "full"), run.dir().toString()));

    Instant start = Instant.now();
    int status =
        ChildProcess.tied(suite, ChildProcess.java(arguments))
            .directory(run.dir().toFile())
            .redirectOutput(Redirect.INHERIT)
            .redirectError(Redirect.INHERIT)
            .start()
            .waitFor();
    // Ctrl-C reaches the suite too, and must not replace its earlier result with a failure.
    if (status == INTERRUPTED) {
      System.exit(status);
    }
    List<SuiteResult> left = Results.in(SuiteMain.resultDir(run.dir())).suites();
    return left.isEmpty()
        ? SuiteMain.result(
            suite, run, start, Machine.describe(), "Its JVM ended with status " + status)
        : left.get(0);
  }

  private static Path scratch(String suite) {
    return Checkout.resolve("benchmarks/target/scratch").resolve(suite);
  }
}
