package dev.freshet.watcher.support;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A thread that repeats one step until it is closed, and that survives the step's failures. */
public final class Loop implements AutoCloseable {
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(3);

  /** One turn of the loop. */
  @FunctionalInterface
  public interface Step {
    /** Returns how long to pause before the next turn. */
    Duration run() throws Exception;
  }

  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closed;

  /** Prepares the loop; {@link #start} runs it. */
  public Loop(String name, Step step, Consumer<Exception> onFailure) {
    this(name, step, onFailure, () -> {});
  }

  /** With a last action, which runs on the loop's thread. */
  public Loop(String name, Step step, Consumer<Exception> onFailure, Runnable atEnd) {
    thread =
        new Thread(
            () -> {
              repeat(step, onFailure);
              atEnd.run();
            },
            "freshet-" + name);
    thread.setDaemon(true);
  }

  /** Takes the first turn now. */
  public void start() {
    thread.start();
  }

  /** Ends the current pause, or the next one if a turn is under way. */
  public void wakeUp() {
    wakeUps.release();
  }

  /** False before the start, after the end, and once an {@link Error} has killed the thread. */
  public boolean isRunning() {
    return thread.isAlive();
  }

  /** Gives the current turn a moment to finish, then interrupts it. */
  @Override
  public void close() {
    closed = true;
    wakeUp();
    try {
      thread.join(TIME_TO_FINISH.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }

  private void repeat(Step step, Consumer<Exception> onFailure) {
    try {
      while (!closed) {
        if (wakeUps.tryAcquire(turn(step, onFailure).toNanos(), TimeUnit.NANOSECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration turn(Step step, Consumer<Exception> onFailure) throws InterruptedException {
    try {
      return step.run();
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      if (!closed) {
        onFailure.accept(e);
      }
      return PAUSE_AFTER_FAILURE;
    }
  }
}
