/** The source that needs no events: it lists storage and compares with the last listing. */
@NullMarked
package dev.freshet.watcher.source.poller;

import org.jspecify.annotations.NullMarked;
