package dev.freshet.watcher.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The merged, untyped configuration. Reading a bad value notes a mistake and yields a stand-in, so
 * that one start reports every mistake.
 */
final class Settings {
  private static final String FILE_KEY = "freshet.config";

  /** One value, which reads as text or as a list. */
  record Value(String text, List<String> items) {
    static Value of(String text) {
      return new Value(text.strip(), ofList(List.of(text.split(","))).items());
    }

    static Value ofList(List<String> items) {
      List<String> kept = items.stream().map(String::strip).filter(i -> !i.isEmpty()).toList();
      return new Value(String.join(",", kept), kept);
    }
  }

  private final Map<String, Value> values = new TreeMap<>();
  private final Set<String> read = new HashSet<>();
  private final Set<String> mistakes = new LinkedHashSet<>();

  Settings(Map<String, String> environment, Map<String, String> properties) {
    String file = properties.getOrDefault(FILE_KEY, environment.get(Spelling.variable(FILE_KEY)));
    if (file != null && !file.isBlank()) {
      ConfigFile.read(Path.of(file), environment).forEach(this::put);
    }
    environment.forEach(this::putVariable);
    properties.forEach(
        (key, text) -> {
          if (key.startsWith(Key.PREFIX) && !key.equals(FILE_KEY)) {
            put(key, Value.of(text));
          }
        });
  }

  private void put(String key, Value value) {
    if (!value.text().isEmpty()) {
      values.put(key, value);
    }
  }

  private void putVariable(String variable, String text) {
    Optional<String> key = Spelling.keyOf(variable);
    if (key.isPresent()) {
      put(key.get(), Value.of(text));
    } else if (Spelling.isMisspeltVariable(variable)) {
      // A name may hold underscores, so try each one that the variable could start with.
      List<String> words = List.of(variable.split("_"));
      Stream<String> known =
          IntStream.rangeClosed(2, words.size())
              .mapToObj(end -> end == 2 ? Key.NAME : String.join("_", words.subList(2, end)))
              .flatMap(Settings::keysFor)
              .map(Spelling::variable);
      mistakes.add(
          variable + " is unknown. Did you mean " + Spelling.nearest(variable, known) + "?");
    }
  }

  /** The names under {@code sources} or {@code accounts}. */
  List<String> names(String section) {
    return values.keySet().stream()
        .filter(key -> key.startsWith(Key.PREFIX + section + "."))
        .map(key -> name(key))
        .distinct()
        .toList();
  }

  Optional<Value> get(String key) {
    read.add(key);
    return Optional.ofNullable(values.get(key));
  }

  /** Everything below a prefix, keyed by the rest. */
  Map<String, String> below(String prefix) {
    Map<String, String> found = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            read.add(key);
            found.put(key.substring(prefix.length()), value.text());
          }
        });
    return found;
  }

  void mistake(String key, String fix) {
    mistakes.add(key + " (" + Spelling.variable(key) + ") " + fix + ".");
  }

  /** Throws if there was a mistake, or if a key was set that nothing read. */
  void check() {
    List<String> lines = new ArrayList<>();
    for (String key : values.keySet()) {
      if (!read.contains(key)) {
        lines.add(explainUnread(key));
      }
    }
    lines.addAll(mistakes);
    if (!lines.isEmpty()) {
      throw new ConfigException(String.join("\n", lines));
    }
  }

  private static String explainUnread(String key) {
    if (key.startsWith("quarkus.")) {
      return key + " cannot be set in this file. Use the variable " + Spelling.variable(key) + ".";
    }
    String full = key.startsWith(Key.PREFIX) ? key : Key.PREFIX + key;
    String nearest = Spelling.nearest(full, keysFor(name(full)));
    return nearest.equals(key)
        ? key + " has no effect with the other keys of its section. Remove it."
        : key + " is unknown. Did you mean " + nearest + "?";
  }

  private static Stream<String> keysFor(String name) {
    return Stream.of(Key.values())
        .map(
            key ->
                key.pattern().replace(Key.NAME, name).replace(Key.PROPERTY, "bootstrap.servers"));
  }

  /** The part of a key where a source's or an account's name stands. */
  private static String name(String key) {
    String[] parts = key.split("\\.", 4);
    return parts.length > 2 ? parts[2] : Key.NAME;
  }
}
