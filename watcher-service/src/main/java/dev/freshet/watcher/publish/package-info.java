/** Coalesces changes and writes them to the Kafka topic. */
@NullMarked
package dev.freshet.watcher.publish;

import org.jspecify.annotations.NullMarked;
