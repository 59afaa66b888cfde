package dev.freshet.watcher.source;

import dev.freshet.watcher.support.Loop;

/** A part of the watcher that runs by itself to bring changes in. */
public interface Source extends AutoCloseable {

  /** The loop that does its work. */
  Loop loop();

  /** Returns at once, whether or not what it reads from is reachable. */
  default void start() {
    loop().start();
  }

  /** Stops. What was not acknowledged stays where it came from. */
  @Override
  default void close() {
    loop().close();
  }
}
