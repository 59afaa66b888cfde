/** Describes Delta commits for people and subscribers, after they have been acknowledged. */
@NullMarked
package dev.freshet.watcher.delta;

import org.jspecify.annotations.NullMarked;
