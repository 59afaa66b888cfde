/** What all sources share: the way in to the publisher, and their health. */
@NullMarked
package dev.freshet.watcher.source;

import org.jspecify.annotations.NullMarked;
