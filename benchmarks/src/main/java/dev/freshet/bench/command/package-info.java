/** The command, which lists the suites and runs each in a JVM of its own. */
@NullMarked
package dev.freshet.bench.command;

import org.jspecify.annotations.NullMarked;
