/** Tells which leaves of a plan read data, and by what means. */
@NullMarked
package dev.freshet.spark.relation;

import org.jspecify.annotations.NullMarked;
