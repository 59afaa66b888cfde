package dev.freshet.helm;

import dev.freshet.stack.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The chart, through real Helm, as release {@code freshet} in namespace {@code lake}. */
public final class Chart {
  static final Path DIRECTORY = Checkout.resolve("helm");

  private static final String EXAMPLE_SUFFIX = "-values.yaml";
  private static final Map<String, Release> RENDERED = new ConcurrentHashMap<>();

  private Chart() {}

  /** The names of the examples in {@code ci/}. */
  static List<String> examples() throws IOException {
    try (Stream<Path> files = Files.list(DIRECTORY.resolve("ci"))) {
      return files.map(file -> file.getFileName().toString().replace(EXAMPLE_SUFFIX, "")).toList();
    }
  }

  static Path exampleFile(String example) {
    return DIRECTORY.resolve("ci").resolve(example + EXAMPLE_SUFFIX);
  }

  static String valuesOf(String example) {
    return "--values=" + exampleFile(example);
  }

  /** An example as it stands, rendered once for all tests. */
  static Release example(String example) {
    return RENDERED.computeIfAbsent(example, name -> render("", valuesOf(name)));
  }

  public static Release render(String values, String... options) {
    return Release.parse(run("template", values, options).succeeded());
  }

  /** Runs template, install or upgrade. {@code values} is YAML, laid over any among the options. */
  static Command run(String verb, String values, String... options) {
    List<String> arguments =
        new ArrayList<>(List.of(verb, "freshet", DIRECTORY.toString(), "--namespace=lake"));
    arguments.addAll(List.of(options));
    arguments.add("--values=-");
    return Command.run("helm", arguments, values);
  }
}
