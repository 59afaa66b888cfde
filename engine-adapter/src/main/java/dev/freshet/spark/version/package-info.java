/** What a lookup found, and how a plan carries that to Spark's cache and scans. */
@NullMarked
package dev.freshet.spark.version;

import org.jspecify.annotations.NullMarked;
