/** The hooks into parsing, analysis and optimisation. */
@NullMarked
package dev.freshet.spark.rules;

import org.jspecify.annotations.NullMarked;
