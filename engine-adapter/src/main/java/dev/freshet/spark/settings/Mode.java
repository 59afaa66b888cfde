package dev.freshet.spark.settings;

import java.util.Locale;

/** What Freshet does about a lookup that stock Spark would answer from a stale cache. */
public enum Mode {
  REPAIR,
  OBSERVE,
  PORTABLE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
