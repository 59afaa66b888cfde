/** Scala collections and plan trees, made usable from Java on every Spark line. */
@NullMarked
package dev.freshet.spark.interop;

import org.jspecify.annotations.NullMarked;
