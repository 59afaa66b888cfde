/** The configured storage accounts, which are the only ones that the watcher ever calls. */
@NullMarked
package dev.freshet.watcher.storage;

import org.jspecify.annotations.NullMarked;
