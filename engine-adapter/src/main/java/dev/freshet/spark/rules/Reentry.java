package dev.freshet.spark.rules;

/** Spark's catalog and cache calls plan queries of their own, which pass our hooks again. */
final class Reentry {
  private static final ThreadLocal<Boolean> INSIDE = ThreadLocal.withInitial(() -> false);

  private Reentry() {}

  /** Runs the work, unless this thread is already inside such work. */
  static void once(Runnable work) {
    if (INSIDE.get()) {
      return;
    }
    INSIDE.set(true);
    try {
      work.run();
    } finally {
      INSIDE.remove();
    }
  }
}
