/** The {@code spark.freshet.*} settings. */
@NullMarked
package dev.freshet.spark.settings;

import org.jspecify.annotations.NullMarked;
