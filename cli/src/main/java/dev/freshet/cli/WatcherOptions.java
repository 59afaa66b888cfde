package dev.freshet.cli;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach the watcher. */
final class WatcherOptions {
  static final String MISSING =
      "the watcher's address is missing: pass --url or set " + Environment.WATCHER;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The watcher. Default: $" + Environment.WATCHER + ".")
  @Nullable String url;

  Optional<Endpoint> endpoint(Environment environment, Duration timeout) {
    String origin = url == null ? Environment.WATCHER : "--url";
    return environment.unless(url, Environment.WATCHER).map(u -> Endpoint.of(u, origin, timeout));
  }
}
