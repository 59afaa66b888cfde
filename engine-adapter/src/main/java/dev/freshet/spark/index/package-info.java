/** Spark's file indexes, answered from repaired listings. */
@NullMarked
package dev.freshet.spark.index;

import org.jspecify.annotations.NullMarked;
