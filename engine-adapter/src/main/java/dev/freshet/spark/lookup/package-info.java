/** The path from a table, view or path to its relation. Start at {@code Lookups}. */
@NullMarked
package dev.freshet.spark.lookup;

import org.jspecify.annotations.NullMarked;
