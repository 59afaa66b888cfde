/** Schemas that follow their files. */
@NullMarked
package dev.freshet.spark.schema;

import org.jspecify.annotations.NullMarked;
