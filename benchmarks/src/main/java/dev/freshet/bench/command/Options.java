package dev.freshet.bench.command;

import dev.freshet.stack.Checkout;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The command line of {@code ./bench}. */
record Options(boolean help, boolean quick, boolean profile, Path out, List<String> suites) {
  private static final String OUT = "--out=";

  /** Throws {@link IllegalArgumentException} for an argument that it does not know. */
  static Options parse(String... args) {
    boolean help = false;
    boolean quick = false;
    boolean profile = false;
    Path out = Checkout.resolve("benchmarks/target/results");
    Set<String> suites = new LinkedHashSet<>();
    for (String argument : args) {
      switch (argument) {
        case "-h", "--help" -> help = true;
        case "--quick" -> quick = true;
        case "--profile" -> profile = true;
        case "--out", OUT -> throw new IllegalArgumentException("Name a directory: --out=DIR");
        default -> {
          if (argument.startsWith(OUT)) {
            out = Path.of(argument.substring(OUT.length())).toAbsolutePath();
          } else if (argument.startsWith("-")) {
            throw new IllegalArgumentException("Unknown option " + argument);
          } else {
            suites.add(Suites.named(argument).name());
          }
        }
      }
    }
    List<String> all = Suites.all().stream().map(Suites.Entry::name).toList();
    return new Options(help, quick, profile, out, suites.isEmpty() ? all : List.copyOf(suites));
  }

  static String usage() {
    StringBuilder usage =
        new StringBuilder(
            """
            Usage: ./bench [--quick] [--profile] [--out=DIR] [SUITE...]

              --quick    Smaller cases and fewer rounds
              --profile  Record each suite's JVM with Flight Recorder, as SUITE.jfr in DIR
              --out=DIR  Where the results go, instead of benchmarks/target/results

            Suites, all of which run if none is named:
            """);
    for (Suites.Entry entry : Suites.all()) {
      usage.append("\n").append("  %-12s %s".formatted(entry.name(), entry.description()));
    }
    return usage.toString();
  }
}
