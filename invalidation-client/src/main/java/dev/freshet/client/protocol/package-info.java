/** What watchers write to the invalidation topic, and the one name for a place in storage. */
@NullMarked
package dev.freshet.client.protocol;

import org.jspecify.annotations.NullMarked;
