package dev.freshet.client.example;

import static dev.freshet.client.Samples.LAKE;
import static dev.freshet.client.Samples.changed;
import static dev.freshet.client.Samples.heartbeat;
import static dev.freshet.client.TestTopic.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import dev.freshet.client.InvalidationClient;
import dev.freshet.client.SharedBroker;
import dev.freshet.client.TestTopic;
import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Wire;
import dev.freshet.stack.Azurite;
import dev.freshet.stack.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.Resolver.class)
class FreshCacheTest {

  @Test
  void loadsOnlyWhenChangedOrDegraded(SharedBroker kafka) {
    AtomicInteger loads = new AtomicInteger();
    Location blob = LAKE.resolve("a");
    try (TestTopic topic = new TestTopic(kafka.servers(), "fresh-cache").create()) {
      InvalidationClient client = InvalidationClient.start(topic.config().build());
      FreshCache<Integer> cache =
          new FreshCache<>(
              client,
              location -> {
                if (loads.incrementAndGet() == 2) {
                  topic.send(changed(LAKE, "a"));
                }
                return loads.get();
              });
      try (client) {
        topic.beatUntilLive(client, LAKE);
        assertThat(cache.get(blob)).isEqualTo(1);
        topic.send(changed(LAKE, "b"));
        assertThat(cache.get(blob)).isEqualTo(1);
        topic.send(changed(LAKE, "a"));
        assertThat(cache.get(blob)).isEqualTo(2);
        assertThat(cache.get(blob)).as("it changed again during that load").isEqualTo(3);
        assertThat(cache.get(blob)).isEqualTo(3);
      }
      assertThat(cache.get(blob)).as("degraded").isEqualTo(4);
    }
  }

  @Test
  void exampleProgram_followsARealBlob(SharedBroker kafka, @TempDir Path dir) throws IOException {
    Location lake = new Location(Azurite.ACCOUNT, "lake", "");
    try (Azurite azurite = Azurite.start(dir);
        TestTopic topic = new TestTopic(kafka.servers(), Wire.DEFAULT_TOPIC).create();
        ChildProcess example = launch(dir, lake.resolve("greeting.txt"), kafka, azurite)) {
      BlobClient blob =
          new BlobServiceClientBuilder()
              .connectionString(azurite.connectionString())
              .buildClient()
              .createBlobContainer("lake")
              .getBlobClient("greeting.txt");
      for (String greeting : List.of("hello", "こんにちは")) {
        blob.upload(BinaryData.fromString(greeting), true);
        topic.send(changed(lake, "greeting.txt"));
        eventually()
            .until(
                () -> {
                  topic.send(heartbeat("lake", lake, Instant.now()));
                  return example.output().contains("(LIVE): " + greeting);
                });
      }
    }
  }

  private static ChildProcess launch(Path dir, Location blob, SharedBroker kafka, Azurite azurite)
      throws IOException {
    return ChildProcess.start(
        "example",
        dir,
        ChildProcess.java(
            List.of("-Dfile.encoding=UTF-8", FollowBlob.class.getName(), blob.toString())),
        Map.of(
            "CLASSPATH", System.getProperty("java.class.path"),
            "KAFKA_BOOTSTRAP_SERVERS", kafka.servers(),
            "AZURE_STORAGE_CONNECTION_STRING", azurite.connectionString()));
  }
}
