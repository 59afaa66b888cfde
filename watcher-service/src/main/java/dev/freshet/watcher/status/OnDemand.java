package dev.freshet.watcher.status;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds something costly only while it is being asked for. Thread-safe. */
final class OnDemand<T> {
  private final Supplier<T> open;
  private final Consumer<T> close;

  // Guarded by this.
  private @Nullable T held;
  private boolean used;

  OnDemand(Supplier<T> open, Consumer<T> close) {
    this.open = open;
    this.close = close;
  }

  synchronized T get() {
    if (held == null) {
      held = open.get();
    }
    used = true;
    return held;
  }

  /** Lets go unless {@link #get} was called since the last sweep. */
  synchronized void sweep() {
    if (!used) {
      release();
    }
    used = false;
  }

  synchronized void release() {
    if (held != null) {
      close.accept(held);
      held = null;
    }
  }
}
