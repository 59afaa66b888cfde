/** Reads the configuration from a file, the environment and system properties, and checks it. */
@NullMarked
package dev.freshet.watcher.config;

import org.jspecify.annotations.NullMarked;
