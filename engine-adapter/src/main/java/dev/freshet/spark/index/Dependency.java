package dev.freshet.spark.index;

import dev.freshet.spark.driver.Query;

/** Something in storage that a plan was built on. Cached data is good while all of its hold. */
public interface Dependency {
  boolean holds(Query query);
}
