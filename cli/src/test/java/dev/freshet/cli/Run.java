package dev.freshet.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One run of the command, on a thread of its own. */
final class Run {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final CompletableFuture<Integer> exitCode;

  Run(Map<String, String> variables, String... args) {
    exitCode =
        CompletableFuture.supplyAsync(
            () -> Freshet.run(args, variables, new PrintWriter(out), new PrintWriter(err)),
            work -> new Thread(work).start());
  }

  int exitCode() {
    return exitCode.orTimeout(2, TimeUnit.MINUTES).join();
  }

  String out() {
    exitCode();
    return out.toString();
  }

  String err() {
    exitCode();
    return errSoFar();
  }

  String errSoFar() {
    return err.toString();
  }

  List<JsonNode> jsonLines() throws IOException {
    return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(out()).readAll();
  }

  JsonNode json() throws IOException {
    return jsonLines().get(0);
  }
}
