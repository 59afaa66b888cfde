package dev.freshet.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaBrokerTest {
  @TempDir Path dir;

  @Test
  void restart_keepsTopicsAndAddedListeners() throws Exception {
    String extra = "127.0.0.1:" + Ports.free();
    Map<String, String> listener =
        Map.of(
            "listeners", "EXTRA://" + extra,
            "advertised.listeners", "EXTRA://" + extra,
            "listener.security.protocol.map", "EXTRA:PLAINTEXT");
    try (KafkaBroker broker = KafkaBroker.start(dir, listener)) {
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
        admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1))).all().get();
      }
      long firstPid = broker.pid();

      broker.restart();

      assertThat(ProcessHandle.of(firstPid)).isEmpty();
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", extra))) {
        assertThat(admin.listTopics().names().get()).containsExactly("kept");
      }
    }
  }

  @Test
  void start_badSetting_quotesTheLog() {
    assertThatThrownBy(() -> KafkaBroker.start(dir, Map.of("num.io.threads", "many")))
        .hasMessageContaining("kafka ended with status 1")
        .hasMessageContaining("num.io.threads");
  }
}
