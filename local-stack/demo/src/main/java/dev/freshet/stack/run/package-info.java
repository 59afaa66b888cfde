/** The parts of the local stack put together, and the {@code ./stack} command. */
@NullMarked
package dev.freshet.stack.run;

import org.jspecify.annotations.NullMarked;
