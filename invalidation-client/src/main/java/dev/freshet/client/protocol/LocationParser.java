package dev.freshet.client.protocol;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits storage URLs by hand, because {@link java.net.URI} rejects or cuts legal blob names. */
final class LocationParser {
  private static final Pattern URL =
      Pattern.compile("(?is)(abfs|wasb|http)s?://(?:([^/@]*)@)?([^/@:]+)(:\\d+)?(?:/(.*))?");
  private static final Pattern SERVICE_LABEL = Pattern.compile("\\.(dfs|blob)\\.");
  // Route-specific endpoints reach the same data. No account's own name holds a hyphen.
  private static final Pattern ROUTE = Pattern.compile("-(microsoft|internet)routing$");
  private static final Pattern LOCAL_HOST = Pattern.compile("localhost|[0-9.]+");
  private static final Pattern SIGNATURE = Pattern.compile("[?&]sig=");

  private LocationParser() {}

  static Location parse(String url) {
    boolean http = url.regionMatches(true, 0, "http", 0, 4);
    try {
      return split(http ? withoutSignature(url) : url, http);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Expected abfss://<container>@<account>.dfs.core.windows.net/<path> or"
              + " https://<account>.blob.core.windows.net/<container>/<path>, but got '"
              + withoutSignature(url)
              + "': "
              + e.getMessage(),
          e);
    }
  }

  private static Location split(String url, boolean http) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException("it is not an abfs, wasb or http URL");
    }
    String container = parts.group(2);
    String host = parts.group(3).toLowerCase(Locale.ROOT);
    String path = parts.group(5) == null ? "" : parts.group(5);
    String account = ROUTE.matcher(host.split("\\.", 2)[0]).replaceFirst("");
    boolean azureHost = SERVICE_LABEL.matcher(host).find();
    if (!http) {
      if (container == null ? !azureHost : container.isEmpty()) {
        throw new IllegalArgumentException("the container is missing");
      }
      return new Location(account, container == null ? "" : container, path);
    }
    if (container != null) {
      throw new IllegalArgumentException("an HTTP URL names its container after the host");
    }
    if (azureHost) {
      return new Location(account, "", "").resolve(path);
    }
    if (parts.group(4) == null && !LOCAL_HOST.matcher(host).matches()) {
      throw new IllegalArgumentException("the host is neither Azure storage nor an emulator");
    }
    String[] emulated = path.split("/", 2);
    return new Location(emulated[0], "", "").resolve(emulated.length == 2 ? emulated[1] : "");
  }

  static String withoutSignature(String url) {
    Matcher signature = SIGNATURE.matcher(url);
    int query = signature.find() ? url.lastIndexOf('?', signature.start()) : -1;
    return query < 0 ? url : url.substring(0, query);
  }
}
