/** Where Spark calls Freshet, and the application's state that those calls reach. */
@NullMarked
package dev.freshet.spark.hooks;

import org.jspecify.annotations.NullMarked;
