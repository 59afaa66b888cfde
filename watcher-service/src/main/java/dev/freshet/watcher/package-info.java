/** Starts the watcher and wires its stages together: sources, decoding, publishing. */
@NullMarked
package dev.freshet.watcher;

import org.jspecify.annotations.NullMarked;
