package dev.freshet.spark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.function.Failable;

/**
 * One test's folder in storage, changed by a writer that is not Spark. Each change returns once
 * Kafka has its event, unless it is made {@link #silently}.
 */
public record Lake(String container, String folder, boolean announces) {
  public static final String WATCHED = "lake";
  public static final String FLAKY = "flaky";
  public static final String UNWATCHED = "elsewhere";
  private static final AtomicInteger FOLDERS = new AtomicInteger();

  public static Lake in(String container) {
    return new Lake(container, "t" + FOLDERS.incrementAndGet(), true);
  }

  public static String containerUrl(String container) {
    return "abfss://" + container + "@account.dfs.core.windows.net/";
  }

  public Lake silently() {
    return new Lake(container, folder, false);
  }

  public String url(String path) {
    return containerUrl(container) + folder + (path.isEmpty() ? "" : "/" + path);
  }

  /** The same place in the watched container, through a mount. */
  public String mounted(String path) {
    return Engine.mount().resolve(folder).resolve(path).toString();
  }

  public Path local(String path) {
    return Engine.lakeHome().resolve(container).resolve(folder).resolve(path);
  }

  public void put(String path, String... lines) {
    put(path, (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
  }

  /** Replaces the file in one step, as a blob upload does. */
  public void put(String path, byte[] content) {
    Failable.run(
        () -> {
          Files.createDirectories(local(path).getParent());
          Path staged = Files.write(Files.createTempFile(Engine.lakeHome(), "put", ""), content);
          Files.move(staged, local(path), StandardCopyOption.ATOMIC_MOVE);
        });
    announceFiles(path);
  }

  /** Puts a file that is an hour old, and so older than any table of the test. */
  public void putOld(String path, String... lines) {
    silently().put(path, lines);
    FileTime then = FileTime.from(Instant.now().minusSeconds(3_600));
    Failable.run(() -> Files.setLastModifiedTime(local(path), then));
    announceFiles(path);
  }

  public byte[] read(String path) {
    return Failable.get(() -> Files.readAllBytes(local(path)));
  }

  public void delete(String path) {
    boolean directory = Files.isDirectory(local(path));
    FileUtils.deleteQuietly(local(path).toFile());
    announce(directory, path);
  }

  public void rename(String from, String to) {
    boolean directory = Files.isDirectory(local(from));
    Failable.run(
        () -> {
          Files.createDirectories(local(to).getParent());
          Files.move(local(from), local(to), StandardCopyOption.REPLACE_EXISTING);
        });
    announce(directory, from, to);
  }

  /** The files below a directory, relative to this folder and sorted. */
  public List<String> files(String directory) {
    if (!Files.exists(local(directory))) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(local(directory))) {
      return all.filter(Files::isRegularFile)
          .map(file -> local("").relativize(file).toString())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void announceFiles(String... paths) {
    announce(false, paths);
  }

  public void announceTree(String path) {
    announce(true, path);
  }

  /** The event for a file that has been created and not yet closed. */
  public void announceOpen(String path) {
    send("paths", List.of(path), List.of(path));
  }

  private void announce(boolean trees, String... paths) {
    send(trees ? "tree" : "paths", List.of(paths), List.of());
  }

  private void send(String kind, List<String> paths, List<String> open) {
    if (announces) {
      Engine.topic().send(kind, container, Map.of("prefix", url(""), "paths", paths, "open", open));
    }
  }
}
