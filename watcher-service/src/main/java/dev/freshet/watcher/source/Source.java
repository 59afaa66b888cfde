package dev.freshet.watcher.source;

/** A part of the watcher that runs by itself to bring changes in. */
public interface Source extends AutoCloseable {

  /** Returns at once, whether or not what it reads from is reachable. */
  void start();

  /** Stops. What was not acknowledged stays where it came from. */
  @Override
  void close();
}
