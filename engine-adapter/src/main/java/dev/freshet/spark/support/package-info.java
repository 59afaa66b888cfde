/** Logging and caches, for every other package. */
@NullMarked
package dev.freshet.spark.support;

import org.jspecify.annotations.NullMarked;
