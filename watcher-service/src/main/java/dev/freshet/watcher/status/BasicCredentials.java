package dev.freshet.watcher.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Reads what a browser's sign-in prompt sends. */
final class BasicCredentials {
  private static final String SCHEME = "Basic ";

  private BasicCredentials() {}

  /** The password, whatever the user name; null if the header is not of the Basic scheme. */
  static @Nullable String password(@Nullable String authorization) {
    if (authorization == null
        || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return null;
    }
    try {
      byte[] decoded = Base64.getDecoder().decode(authorization.substring(SCHEME.length()).strip());
      String pair = new String(decoded, UTF_8);
      // A pasted token often brings a space or a line break along.
      return pair.substring(pair.indexOf(':') + 1).strip();
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
  }
}
