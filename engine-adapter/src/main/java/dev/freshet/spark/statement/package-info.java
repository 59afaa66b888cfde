/** One statement's view of storage, and the events and listings that all statements share. */
@NullMarked
package dev.freshet.spark.statement;

import org.jspecify.annotations.NullMarked;
