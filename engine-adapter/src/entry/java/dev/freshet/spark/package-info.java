/** The entry point that Spark loads. */
@NullMarked
package dev.freshet.spark;

import org.jspecify.annotations.NullMarked;
