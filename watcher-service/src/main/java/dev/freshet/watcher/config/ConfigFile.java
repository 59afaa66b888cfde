package dev.freshet.watcher.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Flattens the YAML file into dotted keys. Values stay as typed: {@code 0123} is not a number. */
final class ConfigFile {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

  private final Path file;
  private final Map<String, String> environment;
  private final Map<String, Settings.Value> values = new HashMap<>();

  private ConfigFile(Path file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
  }

  static Map<String, Settings.Value> read(Path file, Map<String, String> environment) {
    return new ConfigFile(file, environment).read();
  }

  private Map<String, Settings.Value> read() {
    try (InputStream bytes = Files.newInputStream(file);
        YAMLParser yaml = new YAMLFactory().createParser(new UnicodeReader(bytes))) {
      while (yaml.nextToken() != null) {
        if (yaml.currentToken() == JsonToken.START_OBJECT) {
          readSection(yaml, "");
        } else if (!text(yaml).isEmpty()) {
          throw mistake(yaml, "expected a mapping that starts with 'freshet:'");
        }
      }
      return values;
    } catch (JsonProcessingException e) {
      // The parser's own message quotes the line, which may hold a secret.
      String line = e.getLocation() == null ? "" : " near line " + e.getLocation().getLineNr();
      throw new ConfigException(
          file
              + " is not valid YAML"
              + line
              + ". Save it as UTF-8, indent with spaces, and quote values that hold ': ' or ' #'.");
    } catch (IOException e) {
      throw new ConfigException("FRESHET_CONFIG must name a readable file: " + e);
    }
  }

  private void readSection(YAMLParser yaml, String prefix) throws IOException {
    while (yaml.nextToken() == JsonToken.FIELD_NAME) {
      String key = prefix + visible(yaml, yaml.currentName());
      JsonToken token = yaml.nextToken();
      if (token == JsonToken.START_OBJECT) {
        readSection(yaml, key + ".");
        continue;
      }
      Settings.Value value =
          token == JsonToken.START_ARRAY
              ? Settings.Value.ofList(readList(yaml, key))
              : Settings.Value.of(text(yaml));
      if (values.put(key, value) != null) {
        throw mistake(yaml, key + " is set twice; remove one");
      }
    }
  }

  private List<String> readList(YAMLParser yaml, String key) throws IOException {
    List<String> items = new ArrayList<>();
    while (yaml.nextToken() != JsonToken.END_ARRAY) {
      if (yaml.currentToken().isStructStart()) {
        throw mistake(
            yaml, key + " must not be a list of sections; write 'name:' in place of each '- '");
      }
      items.add(text(yaml));
    }
    return items;
  }

  private String text(YAMLParser yaml) throws IOException {
    if (yaml.isCurrentAlias()) {
      throw mistake(yaml, "YAML aliases are not supported; repeat the value");
    }
    if (yaml.currentToken() == JsonToken.VALUE_NULL) {
      return "";
    }
    return VARIABLE
        .matcher(visible(yaml, yaml.getText()))
        .replaceAll(
            reference -> {
              String value = environment.get(reference.group(1));
              if (value == null) {
                throw mistake(yaml, "set the environment variable " + reference.group(1));
              }
              return Matcher.quoteReplacement(value);
            });
  }

  /** Text copied from a web page can hold a space that YAML takes for a letter. */
  private String visible(YAMLParser yaml, String text) {
    if (text.contains("\u00A0")) {
      throw mistake(yaml, "replace the non-breaking space (U+00A0) by a plain one");
    }
    return text;
  }

  private ConfigException mistake(YAMLParser yaml, String fix) {
    return new ConfigException(
        file + ", line " + yaml.currentTokenLocation().getLineNr() + ": " + fix + ".");
  }
}
