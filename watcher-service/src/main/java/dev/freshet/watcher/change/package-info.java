/** What may have changed in storage: the value that sources hand to the publisher. */
@NullMarked
package dev.freshet.watcher.change;

import org.jspecify.annotations.NullMarked;
