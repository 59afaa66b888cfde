/** Proves that a source's events really arrive, by causing one. */
@NullMarked
package dev.freshet.watcher.source.canary;

import org.jspecify.annotations.NullMarked;
