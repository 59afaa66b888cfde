/** The few signatures that differ between Spark lines. The classes are in {@code src/shims}. */
@NullMarked
package dev.freshet.spark.shim;

import org.jspecify.annotations.NullMarked;
