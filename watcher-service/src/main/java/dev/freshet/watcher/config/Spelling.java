package dev.freshet.watcher.config;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How keys are written in the environment, and what a misspelt one was meant to be. */
final class Spelling {
  private static final String VARIABLE_PREFIX = variable(Key.PREFIX);
  private static final Pattern OUR_SECTIONS =
      Pattern.compile("FRESHET_(SOURCES|ACCOUNTS|TOPIC|API|STATUS|DELTA)_.*");
  // Kubernetes sets these for each Service, and a Service may well be called freshet-kafka.
  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT(_.*)?|PORT|PORT_\\d+_.*)");
  private static final Map<Key, Pattern> VARIABLES = new EnumMap<>(Key.class);

  static {
    for (Key key : Key.values()) {
      String regex = variable(key.pattern()).replace("<NAME>", "(?<name>.+?)");
      VARIABLES.put(key, Pattern.compile(regex.replace("<PROPERTY>", "(?<property>.+)")));
    }
  }

  private Spelling() {}

  static String variable(String key) {
    return key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  /** The key that an environment variable sets. */
  static Optional<String> keyOf(String variable) {
    if (!variable.startsWith(VARIABLE_PREFIX) || SERVICE_LINK.matcher(variable).matches()) {
      return Optional.empty();
    }
    String best = null;
    int shortestName = Integer.MAX_VALUE;
    // The shortest name wins: LAKE_CANARY_INTERVAL belongs to lake, not to lake-canary.
    for (Key key : Key.values()) {
      Matcher match = requireNonNull(VARIABLES.get(key)).matcher(variable);
      if (match.matches()) {
        String name = key.pattern().contains(Key.NAME) ? match.group("name") : "";
        String property = key.pattern().contains(Key.PROPERTY) ? match.group("property") : "";
        if (name.length() < shortestName) {
          shortestName = name.length();
          best = key.of(lower(name, '-')) + lower(property, '.');
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Whether a variable that sets no key was surely meant to. Others may belong to other tools. */
  static boolean isMisspeltVariable(String variable) {
    return variable.startsWith(VARIABLE_PREFIX)
        && !SERVICE_LINK.matcher(variable).matches()
        && (OUR_SECTIONS.matcher(variable).matches()
            || Stream.of(Key.values()).anyMatch(k -> distance(variable(k.of("")), variable) <= 2));
  }

  static String nearest(String wrong, Stream<String> candidates) {
    return candidates.min(Comparator.comparingInt(right -> distance(right, wrong))).orElseThrow();
  }

  private static String lower(String text, char separator) {
    return text.toLowerCase(Locale.ROOT).replace('_', separator);
  }

  /** Levenshtein distance. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0];
      row[0] = i + 1;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
