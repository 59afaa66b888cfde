/** Columns that follow a table's files. */
@NullMarked
package dev.freshet.spark.columns;

import org.jspecify.annotations.NullMarked;
