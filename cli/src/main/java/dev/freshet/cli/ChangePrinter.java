package dev.freshet.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.client.Listener;
import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Message;
import dev.freshet.client.protocol.Message.Change;
import dev.freshet.client.protocol.Message.DeltaCommit;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Prints each change that affects the chosen prefixes, on the client's reading thread. */
final class ChangePrinter implements Listener {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

  private final Output output;
  private final boolean json;
  private final List<Location> prefixes;
  private final CountDownLatch done = new CountDownLatch(1);
  private long remaining;

  ChangePrinter(Output output, boolean json, List<Location> prefixes, long limit) {
    this.output = output;
    this.json = json;
    this.prefixes = prefixes;
    this.remaining = limit;
  }

  /** Waits a moment, and returns whether the limit is reached or nobody reads any more. */
  boolean awaitDone() throws InterruptedException {
    return done.await(250, TimeUnit.MILLISECONDS);
  }

  @Override
  public void onMessage(Message message, boolean replayed) {
    if (message instanceof DeltaCommit commit) {
      printCommit(commit);
    } else if (message instanceof Message.Paths paths) {
      Set<String> open = new HashSet<>(paths.open());
      for (String path : paths.paths()) {
        Location file = paths.prefix().resolve(path);
        if (prefixes.isEmpty() || prefixes.stream().anyMatch(prefix -> prefix.covers(file))) {
          boolean isOpen = open.contains(path);
          print(paths, "file", file, Output.object().put("open", isOpen), isOpen ? "  (open)" : "");
        }
      }
    } else if (message instanceof Change change) {
      change.trees().stream()
          .filter(this::overlaps)
          .forEach(tree -> print(change, "tree", tree, Output.object(), ""));
    }
  }

  @Override
  public void onGap(String reason) {
    if (json) {
      output.json(Output.object().put("kind", "gap").put("reason", reason));
    } else {
      output.line(TIME.format(Instant.now()) + "  gap     " + reason);
    }
  }

  private void printCommit(DeltaCommit commit) {
    if (!overlaps(commit.prefix())) {
      return;
    }
    ObjectNode fields = Output.object().put("version", commit.version());
    String remark = "  version " + commit.version();
    DeltaCommit.Description what = commit.description();
    if (what != null) {
      fields.putPOJO("description", what);
      remark +=
          ": %s, +%d -%d files%s"
              .formatted(
                  what.operation(),
                  what.filesAdded(),
                  what.filesRemoved(),
                  what.schemaChanged() ? ", schema changed" : "");
    }
    print(commit, "commit", commit.prefix(), fields, remark);
  }

  private boolean overlaps(Location tree) {
    return prefixes.isEmpty()
        || prefixes.stream().anyMatch(prefix -> prefix.covers(tree) || tree.covers(prefix));
  }

  private void print(Change change, String kind, Location where, ObjectNode more, String remark) {
    if (done.getCount() == 0) {
      return;
    }
    if (json) {
      output.json(
          Output.object()
              .put("kind", kind)
              .put("location", where.toString())
              .put("source", change.source())
              .put("eventTime", change.eventTime().toString())
              .put("publishTime", change.publishTime().toString())
              .setAll(more));
    } else {
      String time = TIME.format(change.eventTime());
      output.line("%s  %-6s  %s  %s%s".formatted(time, kind, change.source(), where, remark));
    }
    if (--remaining == 0 || output.isClosed()) {
      done.countDown();
    }
  }
}
