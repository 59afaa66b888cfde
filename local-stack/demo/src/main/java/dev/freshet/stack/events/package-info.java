/** A stand-in for Event Grid, which Azurite lacks. */
@NullMarked
package dev.freshet.stack.events;

import org.jspecify.annotations.NullMarked;
