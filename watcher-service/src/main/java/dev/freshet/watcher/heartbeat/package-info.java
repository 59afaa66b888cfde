/** Tells engines what is watched and whether they can rely on it. */
@NullMarked
package dev.freshet.watcher.heartbeat;

import org.jspecify.annotations.NullMarked;
