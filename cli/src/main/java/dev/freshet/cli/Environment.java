package dev.freshet.cli;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The variables that {@code .stack/env} exports. A blank one counts as unset. */
record Environment(Map<String, String> variables) {
  static final String KAFKA = "KAFKA_BOOTSTRAP_SERVERS";
  static final String WATCHER = "FRESHET_URL";
  static final String TOKEN = "FRESHET_TOKEN";
  static final String WEBHOOK = "FRESHET_WEBHOOK_URL";
  static final String LAKE = "LAKE_URL";
  static final String STORAGE = "AZURE_STORAGE_CONNECTION_STRING";

  Optional<String> get(String name) {
    return Optional.ofNullable(variables.get(name)).map(String::strip).filter(v -> !v.isEmpty());
  }

  /** An option's value if it was given, and otherwise the variable's. */
  Optional<String> unless(@Nullable String option, String name) {
    return Optional.ofNullable(option).or(() -> get(name));
  }
}
