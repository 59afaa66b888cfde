package dev.freshet.watcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.watcher.config.WatcherConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WatcherTest {
  @Test
  void isRunning_notOnceASourcesThreadHasEnded() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
        Watcher watcher = new Watcher(pollerOf(silent), new SimpleMeterRegistry())) {
      watcher.start();
      assertThat(watcher.isRunning()).isTrue();

      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("freshet-poller-doomed"))
                    .forEach(Thread::interrupt);
                return !watcher.isRunning();
              });
      assertThat(watcher.publisher().isRunning()).isTrue();
    }
  }

  private static WatcherConfig pollerOf(ServerSocket server) {
    String address = "127.0.0.1:" + server.getLocalPort();
    return WatcherConfig.load(
        Map.of(),
        Map.of(
            "freshet.kafka.bootstrap.servers", address,
            "freshet.topic.create", "false",
            "freshet.publish-timeout", "500ms",
            "freshet.accounts.acme.sas-token", "sv=1&sig=abc",
            "freshet.accounts.acme.blob-endpoint", "http://" + address + "/acme",
            "freshet.sources.doomed.type", "poller",
            "freshet.sources.doomed.prefixes", "wasb://lake@acme/"));
  }
}
