package dev.freshet.watcher.status;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.client.ClientConfig;
import dev.freshet.client.Coverage;
import dev.freshet.client.InvalidationClient;
import dev.freshet.client.SourceStatus;
import dev.freshet.client.protocol.Location;
import dev.freshet.watcher.config.WatcherConfig;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The deployment as an engine sees it. Answers wait for the read barrier, so they may block. */
final class TopicView implements AutoCloseable {
  /** The body of {@code GET /v1/status}. */
  record Overview(
      Instant time,
      String topic,
      @Nullable String kafkaFailure,
      List<SourceStatus> sources,
      @JsonUnwrapped RecentChanges.Snapshot recent) {}

  /**
   * The body of {@code GET /v1/status/path}.
   *
   * @param lastChange null if no record since {@code since} names the location
   */
  record PathStatus(
      Instant time,
      Location location,
      Coverage coverage,
      @Nullable Instant lastChange,
      Instant since) {}

  private final RecentChanges recent = new RecentChanges(InstantSource.system());
  private final String topic;
  private final InvalidationClient client;

  TopicView(WatcherConfig config) {
    topic = config.topic().name();
    client =
        InvalidationClient.start(
            ClientConfig.builder(config.bootstrapServers())
                .topics(List.of(topic))
                .kafka(config.kafka())
                .listener(recent)
                .build());
  }

  Overview overview() {
    client.barrier();
    return new Overview(
        Instant.now(),
        topic,
        client.kafkaFailure().orElse(null),
        client.sources(),
        recent.snapshot());
  }

  PathStatus statusOf(Location location) {
    client.barrier();
    return new PathStatus(
        Instant.now(),
        location,
        client.coverage(location),
        client.journal().lastChange(location).orElse(null),
        recent.since());
  }

  @Override
  public void close() {
    client.close();
  }
}
