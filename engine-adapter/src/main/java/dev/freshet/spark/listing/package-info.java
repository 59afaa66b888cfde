/** File listings that are repaired path by path. Nothing here knows Spark. */
@NullMarked
package dev.freshet.spark.listing;

import org.jspecify.annotations.NullMarked;
