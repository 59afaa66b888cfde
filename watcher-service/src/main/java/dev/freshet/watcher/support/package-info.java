/** Small tools that every stage uses: background loops, and errors fit to show. */
@NullMarked
package dev.freshet.watcher.support;

import org.jspecify.annotations.NullMarked;
