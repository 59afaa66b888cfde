package dev.freshet.watcher.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Reads the keys that concern the watcher as a whole, and checks the sections against each other.
 */
final class WatcherReader {
  private static final Pattern TOPIC_NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");

  private WatcherReader() {}

  static WatcherConfig read(Settings settings, String hostName) {
    Map<String, AccountConfig> accounts = new TreeMap<>();
    for (String name : settings.names("accounts")) {
      accounts.put(name, AccountReader.read(new Section(settings, name)));
    }
    List<SourceConfig> sources = new ArrayList<>();
    for (String name : settings.names("sources")) {
      new SourceReader(new Section(settings, name), accounts.keySet())
          .read()
          .ifPresent(sources::add);
    }
    Section root = new Section(settings, "");
    WatcherConfig config =
        new WatcherConfig(
            KafkaProperties.check(root, Key.KAFKA, root.properties(Key.KAFKA)),
            topic(root),
            root.optional(Key.INSTANCE).orElse(hostName)
                + "-"
                + UUID.randomUUID().toString().substring(0, 8),
            root.duration(Key.HEARTBEAT_INTERVAL, "50ms", "2s"),
            // Event Grid waits 30 s for an answer.
            root.duration(Key.PUBLISH_TIMEOUT, "500ms", "25s"),
            root.number(Key.MAX_PENDING_PATHS, 100_000_000),
            root.size(Key.MAX_BODY_SIZE),
            root.secrets(Key.API_TOKENS),
            root.secrets(Key.STATUS_TOKENS),
            root.flag(Key.DELTA_DESCRIBE),
            Map.copyOf(accounts),
            List.copyOf(sources));
    if (settings.names("sources").isEmpty() && config.apiTokens().isEmpty()) {
      new Section(settings, Key.NAME)
          .mistake(Key.SOURCE_TYPE, "is missing. Add a source: " + SourceReader.TYPES);
    }
    checkSecretsDiffer(settings, config);
    settings.check();
    return config;
  }

  private static WatcherConfig.Topic topic(Section root) {
    String name = root.text(Key.TOPIC_NAME);
    if (!TOPIC_NAME.matcher(name).matches()) {
      root.mistake(Key.TOPIC_NAME, "may hold only letters, digits, '.', '_' and '-'");
    }
    return new WatcherConfig.Topic(
        name,
        root.flag(Key.TOPIC_CREATE),
        root.optional(Key.TOPIC_REPLICATION_FACTOR)
            .map(given -> (short) root.number(Key.TOPIC_REPLICATION_FACTOR, 100)),
        root.duration(Key.TOPIC_RETENTION, "1m", "365d"));
  }

  /** A webhook's secret sits in a URL, so it must open nothing else; and it picks the source. */
  private static void checkSecretsDiffer(Settings settings, WatcherConfig config) {
    Map<String, Secrets> taken = new TreeMap<>();
    taken.put(Key.API_TOKENS.pattern(), config.apiTokens());
    taken.put(Key.STATUS_TOKENS.pattern(), config.statusTokens());
    for (SourceConfig source : config.sources()) {
      if (source.details() instanceof SourceConfig.Webhook webhook) {
        String key = Key.WEBHOOK_SECRETS.of(source.name());
        taken.forEach(
            (otherKey, other) -> {
              if (other.overlaps(webhook.secrets())) {
                settings.mistake(key, "shares a value with " + otherKey + ". Give each its own");
              }
            });
        taken.put(key, webhook.secrets());
      }
    }
  }
}
