package dev.freshet.client.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Typed access to a record's fields. A wrong type is refused by name, never coerced. */
final class Fields {
  // Durations are capped, because a longer one would overflow as nanoseconds and would make no
  // difference to a reader.
  private static final long MAX_MILLIS = Duration.ofDays(3650).toMillis();

  private final JsonNode json;

  Fields(JsonNode json) {
    this.json = json;
  }

  boolean has(String name) {
    return json.hasNonNull(name);
  }

  Fields object(String name) {
    return new Fields(json.path(name));
  }

  String text(String name) {
    require(json.path(name).isTextual(), name, "a string");
    return json.path(name).textValue();
  }

  boolean flag(String name) {
    require(json.path(name).isBoolean(), name, "true or false");
    return json.path(name).booleanValue();
  }

  long count(String name) {
    JsonNode value = json.path(name);
    require(
        value.isIntegralNumber() && value.canConvertToLong() && value.longValue() >= 0,
        name,
        "a whole number, zero or more");
    return value.longValue();
  }

  /** Null if the field is absent. */
  @Nullable Duration millis(String name) {
    return has(name) ? Duration.ofMillis(Math.min(count(name), MAX_MILLIS)) : null;
  }

  /** Empty if the field is absent. */
  List<String> texts(String name) {
    require(!has(name) || json.path(name).isArray(), name, "an array of strings");
    List<String> texts = new ArrayList<>();
    for (JsonNode element : json.path(name)) {
      require(element.isTextual(), name, "an array of strings");
      texts.add(element.textValue());
    }
    return texts;
  }

  List<String> someTexts(String name) {
    require(!json.path(name).isEmpty(), name, "an array of at least one string");
    return texts(name);
  }

  private static void require(boolean valid, String name, String expected) {
    if (!valid) {
      throw new IllegalArgumentException("'" + name + "' must be " + expected);
    }
  }
}
