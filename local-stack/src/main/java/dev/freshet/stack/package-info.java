/** Real servers as child processes on loopback, for tests and local work. Needs only the JDK. */
@NullMarked
package dev.freshet.stack;

import org.jspecify.annotations.NullMarked;
