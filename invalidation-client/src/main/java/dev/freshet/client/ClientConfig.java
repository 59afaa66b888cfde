package dev.freshet.client;

import dev.freshet.client.protocol.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Settings of an {@link InvalidationClient}. Immutable; made by {@link #builder}. */
public final class ClientConfig {
  private final String bootstrapServers;
  private final List<String> topics;
  private final Map<String, String> kafka;
  private final Duration barrierTimeout;
  private final Duration silenceTimeout;
  private final Duration missedEventGrace;
  private final int replayRecords;
  private final List<Listener> listeners;

  private ClientConfig(Builder builder) {
    bootstrapServers = builder.bootstrapServers;
    topics = builder.topics;
    kafka = builder.kafka;
    barrierTimeout = builder.barrierTimeout;
    silenceTimeout = builder.silenceTimeout;
    missedEventGrace = builder.missedEventGrace;
    replayRecords = builder.replayRecords;
    listeners = List.copyOf(builder.listeners);
  }

  /**
   * Starts from the defaults.
   *
   * @param bootstrapServers Kafka's {@code host:port} list
   */
  public static Builder builder(String bootstrapServers) {
    return new Builder(bootstrapServers);
  }

  /** Kafka's {@code host:port} list. */
  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** See {@link Builder#topics}. */
  public List<String> topics() {
    return topics;
  }

  /** See {@link Builder#kafka}. The values may hold passwords, so do not log them. */
  public Map<String, String> kafka() {
    return kafka;
  }

  /** See {@link Builder#barrierTimeout}. */
  public Duration barrierTimeout() {
    return barrierTimeout;
  }

  /** See {@link Builder#silenceTimeout}. */
  public Duration silenceTimeout() {
    return silenceTimeout;
  }

  /** See {@link Builder#missedEventGrace}. */
  public Duration missedEventGrace() {
    return missedEventGrace;
  }

  /** See {@link Builder#replayRecords}. */
  public int replayRecords() {
    return replayRecords;
  }

  /** Those given to {@link Builder#listener}, in order. */
  public List<Listener> listeners() {
    return listeners;
  }

  /** Each setter throws {@link IllegalArgumentException} for a value that cannot work. */
  public static final class Builder {
    private static final Pattern TOPIC = Pattern.compile("[a-zA-Z0-9._-]{1,249}");
    private static final Duration LONGEST = Duration.ofDays(1);

    private final String bootstrapServers;
    private final List<Listener> listeners = new ArrayList<>();
    private List<String> topics = List.of(Wire.DEFAULT_TOPIC);
    private Map<String, String> kafka = Map.of();
    private Duration barrierTimeout = Duration.ofSeconds(5);
    private Duration silenceTimeout = Duration.ofSeconds(10);
    private Duration missedEventGrace = Duration.ofMinutes(1);
    private int replayRecords = 5_000;

    private Builder(String bootstrapServers) {
      require(!bootstrapServers.isBlank(), "bootstrap servers must name at least one host:port");
      this.bootstrapServers = bootstrapServers;
    }

    /** The topics to read. Default: {@value Wire#DEFAULT_TOPIC}. */
    public Builder topics(List<String> topics) {
      require(!topics.isEmpty(), "topics must name at least one topic");
      for (String topic : topics) {
        require(TOPIC.matcher(topic).matches(), "'" + topic + "' is not a Kafka topic name");
      }
      this.topics = topics.stream().distinct().toList();
      return this;
    }

    /**
     * Kafka consumer properties, for TLS and SASL above all. Those that the client's guarantees
     * rest on, such as {@code group.id} and {@code auto.offset.reset}, are overridden.
     */
    public Builder kafka(Map<String, String> properties) {
      this.kafka = Map.copyOf(properties);
      return this;
    }

    /** How long a barrier waits before the client turns degraded. Default: 5 s. */
    public Builder barrierTimeout(Duration timeout) {
      this.barrierTimeout = inRange("barrierTimeout", timeout);
      return this;
    }

    /** How long a source may miss heartbeats, which come every 2 s. Default: 10 s. */
    public Builder silenceTimeout(Duration timeout) {
      this.silenceTimeout = inRange("silenceTimeout", timeout);
      return this;
    }

    /** How long an unannounced change waits for its event before it counts. Default: 1 min. */
    public Builder missedEventGrace(Duration grace) {
      this.missedEventGrace = inRange("missedEventGrace", grace);
      return this;
    }

    /**
     * How many of each partition's last records to read at start. They tell the client of sources
     * that have lately fallen silent, and listeners of recent history. Default: 5,000.
     */
    public Builder replayRecords(int records) {
      require(records >= 0, "replayRecords must not be negative, but is " + records);
      this.replayRecords = records;
      return this;
    }

    /** Adds a listener. */
    public Builder listener(Listener listener) {
      listeners.add(listener);
      return this;
    }

    /** The settings as they stand. */
    public ClientConfig build() {
      return new ClientConfig(this);
    }

    private static Duration inRange(String name, Duration value) {
      require(
          value.compareTo(Duration.ZERO) > 0 && value.compareTo(LONGEST) <= 0,
          name + " must be above zero and at most a day, but is " + value);
      return value;
    }

    private static void require(boolean valid, String message) {
      if (!valid) {
        throw new IllegalArgumentException(message);
      }
    }
  }
}
