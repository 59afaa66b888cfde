package dev.freshet.cli;

import dev.freshet.client.ClientConfig;
import dev.freshet.client.InvalidationClient;
import dev.freshet.client.protocol.Location;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tail", description = "Follows invalidations until Ctrl-C, one line for each path.")
final class TailCommand implements Callable<Integer> {
  private final Environment environment;
  private final Output output;

  @Parameters(paramLabel = "PREFIX", description = "Show only what affects these storage URLs.")
  List<Location> prefixes = List.of();

  @Option(names = "--history", description = "Begin with the topic's last 5,000 records.")
  boolean history;

  @Option(names = "--no-follow", description = "Show that history, and exit.")
  boolean historyOnly;

  @Option(names = "--limit", paramLabel = "N", description = "Exit after N changes.")
  @Nullable Long limit;

  @Mixin final KafkaOptions kafka = new KafkaOptions();
  @Mixin final CommonOptions common = new CommonOptions();

  TailCommand(Environment environment, Output output) {
    this.environment = environment;
    this.output = output;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (limit != null && limit < 1) {
      throw CommandFailure.misused("--limit must be at least 1, but is " + limit);
    }
    ChangePrinter printer =
        new ChangePrinter(output, common.json, prefixes, limit == null ? Long.MAX_VALUE : limit);
    ClientConfig.Builder config = kafka.config(environment, common.timeout()).listener(printer);
    if (!history && !historyOnly) {
      config.replayRecords(0);
    }
    try (InvalidationClient client = InvalidationClient.start(config.build())) {
      client.barrier();
      Optional<String> failure = client.kafkaFailure();
      // A pager or a slow pipe holds the client up too, which is no failure of Kafka.
      if (failure.isPresent() && client.stats().recordsApplied() == 0) {
        throw CommandFailure.broken(failure.get());
      }
      follow(client, printer);
    }
    return Freshet.OK;
  }

  private void follow(InvalidationClient client, ChangePrinter printer)
      throws InterruptedException {
    Boolean wasCaughtUp = null;
    do {
      Optional<String> failure = client.kafkaFailure();
      if (failure.isEmpty() && historyOnly) {
        return;
      }
      if (wasCaughtUp == null || wasCaughtUp != failure.isEmpty()) {
        wasCaughtUp = failure.isEmpty();
        output.note(
            failure
                .map(reason -> "Waiting: " + reason)
                .orElse("Following " + String.join(", ", kafka.topics)));
      }
    } while (!printer.awaitDone());
  }
}
