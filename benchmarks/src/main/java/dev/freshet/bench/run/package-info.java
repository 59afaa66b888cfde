/** What a suite implements, and what it is given to run with. */
@NullMarked
package dev.freshet.bench.run;

import org.jspecify.annotations.NullMarked;
