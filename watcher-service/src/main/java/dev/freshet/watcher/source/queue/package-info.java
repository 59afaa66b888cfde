/** The source that reads Event Grid's deliveries from a Storage Queue. */
@NullMarked
package dev.freshet.watcher.source.queue;

import org.jspecify.annotations.NullMarked;
