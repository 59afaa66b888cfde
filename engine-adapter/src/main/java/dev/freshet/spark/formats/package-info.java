/** Tables that find their own files for each query: Delta and Hive. */
@NullMarked
package dev.freshet.spark.formats;

import org.jspecify.annotations.NullMarked;
