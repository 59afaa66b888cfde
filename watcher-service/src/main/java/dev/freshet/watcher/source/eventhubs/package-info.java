/** The source that reads Event Grid's deliveries from Event Hubs, through its Kafka endpoint. */
@NullMarked
package dev.freshet.watcher.source.eventhubs;

import org.jspecify.annotations.NullMarked;
