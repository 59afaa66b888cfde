package dev.freshet.watcher.config;

import dev.freshet.client.protocol.Wire;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every configuration key, without its {@code freshet.} prefix. {@code <name>} stands for a source
 * or an account, and {@code <property>} for a Kafka client property.
 */
enum Key {
  KAFKA("kafka.<property>"),
  TOPIC_NAME("topic.name", Wire.DEFAULT_TOPIC),
  TOPIC_CREATE("topic.create", "true"),
  TOPIC_REPLICATION_FACTOR("topic.replication-factor"),
  TOPIC_RETENTION("topic.retention", "24h"),
  INSTANCE("instance"),
  HEARTBEAT_INTERVAL("heartbeat-interval", "2s"),
  PUBLISH_TIMEOUT("publish-timeout", "10s"),
  MAX_PENDING_PATHS("max-pending-paths", "200000"),
  MAX_BODY_SIZE("max-body-size", "4MiB"),
  API_TOKENS("api.tokens"),
  STATUS_TOKENS("status.tokens"),
  DELTA_DESCRIBE("delta.describe", "true"),

  ACCOUNT_CONNECTION_STRING("accounts.<name>.connection-string"),
  ACCOUNT_SAS_TOKEN("accounts.<name>.sas-token"),
  ACCOUNT_IDENTITY("accounts.<name>.identity"),
  ACCOUNT_CLIENT_ID("accounts.<name>.client-id"),
  ACCOUNT_BLOB_ENDPOINT("accounts.<name>.blob-endpoint"),
  ACCOUNT_QUEUE_ENDPOINT("accounts.<name>.queue-endpoint"),

  SOURCE_TYPE("sources.<name>.type"),
  SOURCE_PREFIXES("sources.<name>.prefixes"),
  CANARY_LOCATION("sources.<name>.canary.location"),
  CANARY_INTERVAL("sources.<name>.canary.interval", "1m"),
  CANARY_TIMEOUT("sources.<name>.canary.timeout", "3m"),

  WEBHOOK_SECRETS("sources.<name>.secrets"),
  WEBHOOK_ALLOW_ANONYMOUS("sources.<name>.allow-anonymous", "false"),
  WEBHOOK_HOLD_OFF("sources.<name>.hold-off", "10m"),
  ENTRA_TENANT_ID("sources.<name>.entra.tenant-id"),
  ENTRA_AUDIENCE("sources.<name>.entra.audience"),
  ENTRA_AUTHORITY("sources.<name>.entra.authority", "https://login.microsoftonline.com"),
  ENTRA_ROLE("sources.<name>.entra.role", "AzureEventGridSecureWebhookSubscriber"),
  ENTRA_APPLICATION_ID(
      "sources.<name>.entra.application-id", "4962773b-9cdb-44cf-a8bf-237846a00ab7"),

  QUEUE_ACCOUNT("sources.<name>.account"),
  QUEUE_NAME("sources.<name>.queue"),
  QUEUE_POISON("sources.<name>.poison-queue"),
  QUEUE_INTERVAL("sources.<name>.interval", "1s"),

  HUB_TOPIC("sources.<name>.topic"),
  HUB_GROUP("sources.<name>.group", "freshet"),
  HUB_CONNECTION_STRING("sources.<name>.connection-string"),
  HUB_KAFKA("sources.<name>.kafka.<property>"),

  POLLER_INTERVAL("sources.<name>.interval", "30s"),
  POLLER_MAX_BLOBS("sources.<name>.max-blobs", "2000000");

  static final String PREFIX = "freshet.";
  static final String NAME = "<name>";
  static final String PROPERTY = "<property>";

  private final String pattern;
  private final @Nullable String fallback;

  Key(String pattern) {
    this(pattern, null);
  }

  Key(String pattern, @Nullable String fallback) {
    this.pattern = PREFIX + pattern;
    this.fallback = fallback;
  }

  String pattern() {
    return pattern;
  }

  Optional<String> fallback() {
    return Optional.ofNullable(fallback);
  }

  /** The full key for one source or account. For Kafka properties, the part before them. */
  String of(String name) {
    return pattern.replace(NAME, name).replace(PROPERTY, "");
  }
}
