package dev.freshet.spark.it;

import java.util.Map;

/** The same jobs, with no plan rewritten. */
class NoHarmInPortableModeIT extends NoHarmIT {
  @Override
  protected Map<String, String> application() {
    return Map.of("spark.freshet.mode", "portable");
  }
}
