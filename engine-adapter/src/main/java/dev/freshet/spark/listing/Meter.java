package dev.freshet.spark.listing;

/** Hears what keeping a listing fresh cost. Called from several threads. */
public interface Meter {
  void storageCalls(int calls);

  /** A visit to storage has ended, and found this many files added, changed or removed. */
  void refreshed(int changedFiles);
}
