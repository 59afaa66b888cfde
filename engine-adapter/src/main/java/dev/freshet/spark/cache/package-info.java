/** Keeps each lookup away from cached data of another version, and cached names cached. */
@NullMarked
package dev.freshet.spark.cache;

import org.jspecify.annotations.NullMarked;
