/** What one driver shares among its sessions, and what one query learns. */
@NullMarked
package dev.freshet.spark.driver;

import org.jspecify.annotations.NullMarked;
