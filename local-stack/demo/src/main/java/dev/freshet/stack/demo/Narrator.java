package dev.freshet.stack.demo;

import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Tells the story, and makes no claim that it has not checked. */
public final class Narrator {
  private static final long POLL_NANOS = Duration.ofMillis(10).toNanos();
  private static final long DOT_NANOS = Duration.ofSeconds(1).toNanos();
  private static final int MAX_ROWS = 20;
  private static final int MAX_CELL_WIDTH = 60;

  private final PrintStream out;
  private final Duration patience;

  /** A claim that is still false after {@code patience} has failed. */
  public Narrator(PrintStream out, Duration patience) {
    this.out = out;
    this.patience = patience;
  }

  void chapter(String title) {
    out.println();
    out.println("== " + title);
  }

  void say(String text) {
    out.println("   " + text);
  }

  void show(String caption, Dataset<Row> rows) {
    say(caption);
    String table =
        ((org.apache.spark.sql.classic.Dataset<Row>) rows)
            .showString(MAX_ROWS, MAX_CELL_WIDTH, false);
    out.print(table.indent(3));
  }

  /** States a claim, or throws {@link FalseClaim}. */
  void check(String claim, boolean holds) {
    if (!holds) {
      throw new FalseClaim(claim);
    }
    say("ok: " + claim);
  }

  /** Waits for a claim to come true, and states it with the time that it took. */
  void await(String claim, BooleanSupplier holds) {
    long start = System.nanoTime();
    while (!holds.getAsBoolean()) {
      if (System.nanoTime() - start > patience.toNanos()) {
        throw new FalseClaim(claim);
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    check(
        claim + ", after " + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms", true);
  }

  /** Runs a long step, printing a dot each second. */
  <T> T slowly(String step, Callable<T> work) throws Exception {
    out.print("   " + step + " ");
    out.flush();
    Thread dots = new Thread(this::printDots, "progress");
    dots.start();
    try {
      return work.call();
    } finally {
      dots.interrupt();
      dots.join();
      out.println();
    }
  }

  private void printDots() {
    while (!Thread.currentThread().isInterrupted()) {
      out.print('.');
      out.flush();
      LockSupport.parkNanos(DOT_NANOS);
    }
  }

  /** Something that the story says is not so. */
  public static final class FalseClaim extends RuntimeException {
    private static final long serialVersionUID = 1;

    FalseClaim(String claim) {
      super("Not true: " + claim);
    }
  }
}
