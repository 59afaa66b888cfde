/** SHOW FRESHNESS and the metrics. */
@NullMarked
package dev.freshet.spark.status;

import org.jspecify.annotations.NullMarked;
