package dev.freshet.bench.run;

/** A group of comparisons, run in a JVM of its own. */
public interface Suite {
  /** Measures, and adds sections to {@code run}. Anything thrown fails the suite. */
  void run(Run run) throws Exception;
}
