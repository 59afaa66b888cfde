/** Freshness with no rewritten plan, for runtimes whose internals differ. */
@NullMarked
package dev.freshet.spark.portable;

import org.jspecify.annotations.NullMarked;
