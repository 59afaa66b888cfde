package dev.freshet.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.stack.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** A program that has run to its end. The output holds both of its streams. */
record Command(int status, String output) {
  static Command run(String program, List<String> arguments, String input) {
    List<String> command = new ArrayList<>(List.of(Tools.require(program).toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // Helm must never see the developer's own cluster.
    builder.environment().keySet().removeIf(name -> name.startsWith("HELM_"));
    builder.environment().put("KUBECONFIG", "/dev/null");
    try {
      Process process = builder.start();
      try (var stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Command(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The output, asserting that the program succeeded. */
  String succeeded() {
    assertThat(status).as(output).isZero();
    return output;
  }

  /** The output, asserting that the program failed. */
  String failed() {
    assertThat(status).as(output).isNotZero();
    return output;
  }
}
