package dev.freshet.watcher.publish;

import dev.freshet.client.protocol.Message;
import dev.freshet.client.protocol.Wire;
import dev.freshet.watcher.config.WatcherConfig;
import dev.freshet.watcher.support.Failures;
import dev.freshet.watcher.support.KafkaDefaults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The invalidation topic. It connects on first use and afresh after any failure, so that it
 * outlives a broker that is down at start, a changed address and a deleted topic.
 */
public final class KafkaTopic implements Topic {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaTopic.class);

  private final WatcherConfig config;
  private @Nullable KafkaProducer<byte[], byte[]> producer;
  private String lastCreationFailure = "";

  public KafkaTopic(WatcherConfig config) {
    this.config = config;
  }

  @Override
  public void append(List<Message> messages) throws ExecutionException, InterruptedException {
    try {
      KafkaProducer<byte[], byte[]> connected = connect();
      List<Future<?>> acknowledgements = new ArrayList<>();
      for (Message message : messages) {
        // Always the first partition, so that a heartbeat never overtakes a change.
        Future<?> sent =
            connected.send(
                new ProducerRecord<>(config.topic().name(), 0, null, Wire.encode(message)));
        acknowledgements.add(sent);
        if (sent.isDone()) {
          sent.get(); // With no broker each send would block anew, so stop at the first.
        }
      }
      for (Future<?> acknowledgement : acknowledgements) {
        acknowledgement.get();
      }
    } catch (ExecutionException | RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }

  private KafkaProducer<byte[], byte[]> connect() throws InterruptedException {
    if (producer == null) {
      if (config.topic().create()) {
        createIfMissing();
      }
      producer =
          new KafkaProducer<>(
              producerProperties(config), new ByteArraySerializer(), new ByteArraySerializer());
    }
    return producer;
  }

  /**
   * Idempotence is off because Event Hubs can fail such a producer for good; repeats are harmless.
   */
  static Map<String, Object> producerProperties(WatcherConfig config) {
    long timeout = config.publishTimeout().toMillis();
    Map<String, Object> properties = KafkaDefaults.withinEventHubsLimits();
    properties.put("client.id", "freshet-" + config.instance());
    properties.put("acks", "all");
    properties.put("enable.idempotence", "false");
    properties.put("linger.ms", "0");
    properties.put("max.request.size", "1000000");
    properties.put("max.block.ms", String.valueOf(timeout));
    properties.put("request.timeout.ms", String.valueOf(timeout / 2));
    properties.putAll(config.kafka());
    long oneAttempt =
        Long.parseLong(String.valueOf(properties.get("request.timeout.ms")))
            + Long.parseLong(String.valueOf(properties.get("linger.ms")));
    properties.putIfAbsent("delivery.timeout.ms", String.valueOf(Math.max(timeout, oneAttempt)));
    return properties;
  }

  /** Best effort: the topic may well exist although this user may not create it. */
  private void createIfMissing() throws InterruptedException {
    WatcherConfig.Topic topic = config.topic();
    NewTopic wanted =
        new NewTopic(topic.name(), Optional.of(1), topic.replicationFactor())
            .configs(
                Map.of(
                    TopicConfig.RETENTION_MS_CONFIG, String.valueOf(topic.retention().toMillis())));
    Map<String, Object> properties = KafkaDefaults.withinEventHubsLimits();
    properties.putAll(config.kafka());
    String timeout = String.valueOf(config.publishTimeout().toMillis());
    properties.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, timeout);
    properties.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, timeout);
    try (Admin admin = Admin.create(properties)) {
      admin.createTopics(List.of(wanted)).all().get();
      LOG.info("Created the topic {}", topic.name());
    } catch (ExecutionException e) {
      String failure = Failures.describe(e);
      if (!(e.getCause() instanceof TopicExistsException) && !failure.equals(lastCreationFailure)) {
        LOG.warn(
            "Could not create the topic {}: {}. If it exists, set freshet.topic.create=false",
            topic.name(),
            failure);
      }
      lastCreationFailure = failure;
    }
  }
}
