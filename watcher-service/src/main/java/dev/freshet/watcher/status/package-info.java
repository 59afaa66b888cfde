/** The status page. It reads the topic, so any replica shows the whole deployment. */
@NullMarked
package dev.freshet.watcher.status;

import org.jspecify.annotations.NullMarked;
