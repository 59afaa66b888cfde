/** The {@code freshet} command. */
@NullMarked
package dev.freshet.cli;

import org.jspecify.annotations.NullMarked;
