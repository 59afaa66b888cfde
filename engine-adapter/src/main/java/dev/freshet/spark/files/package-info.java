/** The files that a lookup finds, in the form of Spark's file indexes. */
@NullMarked
package dev.freshet.spark.files;

import org.jspecify.annotations.NullMarked;
