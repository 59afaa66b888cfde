package dev.freshet.client;

import static org.awaitility.Awaitility.await;

import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Message;
import dev.freshet.client.protocol.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ConditionFactory;

/** A topic of one test's own on a real broker, written as a watcher would write it. */
public final class TestTopic implements AutoCloseable {
  public final String name;
  final Admin admin;

  final String servers;
  private final KafkaProducer<byte[], byte[]> producer;

  TestTopic(String servers) {
    this(servers, "test-" + UUID.randomUUID());
  }

  /** Connects, without creating the topic. */
  public TestTopic(String servers, String name) {
    this.servers = servers;
    this.name = name;
    this.admin = Admin.create(Map.of("bootstrap.servers", servers));
    this.producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers", servers,
                "enable.idempotence", "false",
                "linger.ms", "0",
                "retry.backoff.ms", "20"),
            new ByteArraySerializer(),
            new ByteArraySerializer());
  }

  /** Awaitility with a generous limit and quick polls. */
  public static ConditionFactory eventually() {
    return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
  }

  /** Creates it with one partition. */
  public TestTopic create() {
    NewTopic topic = new NewTopic(name, Optional.of(1), Optional.empty());
    done(admin.createTopics(List.of(topic)).all());
    eventually().until(() -> admin.listTopics().names().get().contains(name));
    return this;
  }

  /** Returns once the broker has acknowledged the record. */
  public void send(Message message) {
    send(0, Wire.encode(message));
  }

  void send(int partition, byte[] value) {
    done(producer.send(new ProducerRecord<>(name, partition, null, value)));
  }

  /** Sends heartbeats for {@code prefix} until the client is live there. */
  public void beatUntilLive(InvalidationClient client, Location prefix) {
    eventually()
        .until(
            () -> {
              boolean live = client.coverage(prefix).isLive();
              send(Samples.heartbeat(name, prefix, Instant.now()));
              return live;
            });
    client.barrier();
  }

  /** Settings under which a slow machine causes no silence and no timeout. */
  public ClientConfig.Builder config() {
    return config(servers);
  }

  ClientConfig.Builder config(String listener) {
    return ClientConfig.builder(listener)
        .topics(List.of(name))
        .barrierTimeout(Duration.ofSeconds(30))
        .silenceTimeout(Duration.ofMinutes(5));
  }

  static <T> T done(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
