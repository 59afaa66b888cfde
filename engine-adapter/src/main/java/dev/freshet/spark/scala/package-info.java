/** Scala collections and plan trees, made usable from Java on every Spark line. */
@NullMarked
package dev.freshet.spark.scala;

import org.jspecify.annotations.NullMarked;
