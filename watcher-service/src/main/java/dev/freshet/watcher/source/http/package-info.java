/** The sources that are called: Event Grid's webhook and the invalidation API. */
@NullMarked
package dev.freshet.watcher.source.http;

import org.jspecify.annotations.NullMarked;
