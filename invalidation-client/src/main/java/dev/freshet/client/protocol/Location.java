package dev.freshet.client.protocol;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A file or directory in Azure storage, whichever scheme, endpoint or cloud was used to name it.
 *
 * @param account the storage account, in lower case
 * @param container the container in lower case, or {@code ""} for the whole account
 * @param path case-sensitive and never percent-decoded, without outer slashes; {@code ""} is the
 *     container's root. Empty, {@code .} and {@code ..} segments are resolved, as Hadoop does.
 */
public record Location(String account, String container, String path) {
  /**
   * Brings the three parts into their canonical form.
   *
   * @throws IllegalArgumentException if a name is malformed, or a path has no container
   */
  public Location {
    account = account.toLowerCase(Locale.ROOT);
    container = container.toLowerCase(Locale.ROOT);
    path = normalize(path);
    if (!isName(account, 63, "", "-")) {
      throw new IllegalArgumentException("'" + account + "' is not a storage account name");
    }
    if (!container.isEmpty() && !isName(container, 255, "$", "._-")) {
      throw new IllegalArgumentException("'" + container + "' is not a container name");
    }
    if (container.isEmpty() && !path.isEmpty()) {
      throw new IllegalArgumentException("the container is missing");
    }
  }

  /**
   * Reads an {@code abfs[s]://}, {@code wasb[s]://} or {@code http[s]://} URL of any Azure cloud or
   * of the emulator. {@code %}, {@code +}, {@code #} and {@code ?} are part of the name; only a
   * shared access signature is dropped from an HTTP URL.
   *
   * @throws IllegalArgumentException showing the expected form and the input
   */
  public static Location parse(String url) {
    return LocationParser.parse(url);
  }

  /**
   * Like {@link #parse}, for a URL that a person gave: a shared access signature is dropped under
   * any scheme, so that it is neither taken for part of a name nor passed on.
   */
  public static Location parseTyped(String url) {
    return parse(LocationParser.withoutSignature(url));
  }

  /** Like {@link #parse}, but empty for anything that is not an Azure storage URL. */
  public static Optional<Location> tryParse(String url) {
    try {
      return Optional.of(parse(url));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Appends a relative path. Below a whole account, its first segment is the container. */
  public Location resolve(String relative) {
    if (!container.isEmpty()) {
      return new Location(account, container, path.isEmpty() ? relative : path + "/" + relative);
    }
    String[] parts = normalize(relative).split("/", 2);
    return new Location(account, parts[0], parts.length == 2 ? parts[1] : "");
  }

  /** The directory, container or account that holds this; empty for an account. */
  public Optional<Location> parent() {
    if (path.isEmpty()) {
      return container.isEmpty() ? Optional.empty() : Optional.of(new Location(account, "", ""));
    }
    String directory = path.substring(0, Math.max(0, path.lastIndexOf('/')));
    return Optional.of(new Location(account, container, directory));
  }

  /** The last segment of the path; {@code ""} for a container or an account. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The account, the container if there is one, then each segment of the path. */
  public List<String> segments() {
    List<String> segments = new ArrayList<>();
    segments.add(account);
    if (!container.isEmpty()) {
      segments.add(container);
    }
    if (!path.isEmpty()) {
      Collections.addAll(segments, path.split("/"));
    }
    return segments;
  }

  /**
   * Whether {@code other} is this or lies below it: {@code sales} does not cover {@code sales2}.
   */
  public boolean covers(Location other) {
    if (!account.equals(other.account)) {
      return false;
    }
    if (container.isEmpty()) {
      return true;
    }
    return container.equals(other.container)
        && other.path.startsWith(path)
        && (path.isEmpty()
            || other.path.length() == path.length()
            || other.path.charAt(path.length()) == '/');
  }

  /**
   * The inverse of {@link #resolve}; {@code ""} for this location itself.
   *
   * @throws IllegalArgumentException if this does not cover {@code below}
   */
  public String relativize(Location below) {
    if (!covers(below)) {
      throw new IllegalArgumentException(below + " is not below " + this);
    }
    if (container.isEmpty()) {
      return below.path.isEmpty() ? below.container : below.container + "/" + below.path;
    }
    return path.isEmpty()
        ? below.path
        : below.path.substring(Math.min(path.length() + 1, below.path.length()));
  }

  /** The canonical form, {@code abfss://container@account.dfs.core.windows.net/path}. */
  @Override
  public String toString() {
    String user = container.isEmpty() ? "" : container + "@";
    return "abfss://" + user + account + ".dfs.core.windows.net/" + path;
  }

  /**
   * The account and container names are checked because they go into the authority of a URL. A loop
   * does it, because a regular expression would be most of the cost of a location, and every event
   * makes several.
   */
  private static boolean isName(String name, int maxLength, String firstSigns, String laterSigns) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
      if (!plain && (i == 0 ? firstSigns : laterSigns).indexOf(c) < 0) {
        return false;
      }
    }
    return !name.isEmpty() && name.length() <= maxLength;
  }

  private static String normalize(String path) {
    boolean plain =
        !path.startsWith("/")
            && !path.startsWith(".")
            && !path.endsWith("/")
            && !path.contains("//")
            && !path.contains("/.");
    if (plain) {
      return path;
    }
    Deque<String> kept = new ArrayDeque<>();
    for (String segment : path.split("/", -1)) {
      if (segment.equals("..")) {
        kept.pollLast();
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        kept.addLast(segment);
      }
    }
    return String.join("/", kept);
  }
}
