package dev.freshet.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.client.protocol.Location;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "invalidate",
    description = {
      "Tells every engine that these paths, and all below them, have changed.",
      "Returns once Kafka has it. The token comes from $" + Environment.TOKEN + "."
    })
final class InvalidateCommand implements Callable<Integer> {
  private final Environment environment;
  private final Output output;

  @Parameters(arity = "1..*", paramLabel = "PATH", description = "A storage URL.")
  List<Location> paths = List.of();

  @Mixin final WatcherOptions watcher = new WatcherOptions();
  @Mixin final CommonOptions common = new CommonOptions();

  InvalidateCommand(Environment environment, Output output) {
    this.environment = environment;
    this.output = output;
  }

  @Override
  public Integer call() {
    Endpoint api =
        watcher
            .endpoint(environment, common.timeout())
            .orElseThrow(() -> CommandFailure.misused(WatcherOptions.MISSING))
            .at("/v1/invalidations");
    ObjectNode request = Output.object();
    ArrayNode urls = request.putArray("paths");
    paths.forEach(path -> urls.add(path.toString()));
    post(api, request);
    if (common.json) {
      output.json(Output.object().set("invalidated", urls));
    } else {
      paths.forEach(path -> output.line("invalidated " + path));
    }
    return Freshet.OK;
  }

  private void post(Endpoint api, ObjectNode request) {
    Map<String, String> headers =
        Map.of("Authorization", "Bearer " + token(), "Content-Type", "application/json");
    Endpoint.Answer answer;
    try {
      answer = api.call("POST", headers, request.toString());
    } catch (IOException e) {
      throw CommandFailure.broken(api.unreachable(e));
    }
    if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      throw CommandFailure.broken(
          "the watcher refused " + Environment.TOKEN + "; it must be one of freshet.api.tokens");
    }
    // A proxy's login page is a 200 too.
    if (!answer.isOk() || !answer.body().has("accepted")) {
      throw CommandFailure.broken(api + " did not accept the paths: " + answer);
    }
  }

  private String token() {
    return environment
        .get(Environment.TOKEN)
        .filter(token -> token.chars().noneMatch(Character::isISOControl))
        .orElseThrow(
            () ->
                CommandFailure.misused(
                    "set " + Environment.TOKEN + " to one of the watcher's freshet.api.tokens"));
  }
}
