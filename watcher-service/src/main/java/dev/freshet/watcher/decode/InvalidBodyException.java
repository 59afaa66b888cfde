package dev.freshet.watcher.decode;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.Locale;

/** A body cannot be read at all. The message names the cause and is fit to send back. */
public final class InvalidBodyException extends Exception {
  private static final long serialVersionUID = 1L;

  public InvalidBodyException(String message) {
    super(message);
  }

  /** Words a parser's complaint about a body. */
  public static InvalidBodyException of(IOException cause) {
    if (cause instanceof JsonProcessingException json && json.getLocation() != null) {
      return new InvalidBodyException(
          String.format(
              Locale.ROOT,
              "The body is not valid JSON at line %d, column %d: %s",
              json.getLocation().getLineNr(),
              json.getLocation().getColumnNr(),
              json.getOriginalMessage()));
    }
    return new InvalidBodyException("The body cannot be read as JSON: " + cause.getMessage());
  }
}
