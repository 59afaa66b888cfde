/** The {@code ./demo} command. */
@NullMarked
package dev.freshet.stack.demo;

import org.jspecify.annotations.NullMarked;
