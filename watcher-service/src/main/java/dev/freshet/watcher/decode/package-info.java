/** Turns Event Grid's bodies, in either schema and by any route, into changes. */
@NullMarked
package dev.freshet.watcher.decode;

import org.jspecify.annotations.NullMarked;
