/**
 * Tells a cache what has changed in storage, and when it cannot know. Start at {@link
 * dev.freshet.client.InvalidationClient}.
 */
@NullMarked
package dev.freshet.client;

import org.jspecify.annotations.NullMarked;
