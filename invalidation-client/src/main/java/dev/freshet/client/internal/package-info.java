/**
 * The machinery behind {@link dev.freshet.client.InvalidationClient}. It is not API: nothing
 * outside the client may use it, and any release may change it.
 */
@NullMarked
package dev.freshet.client.internal;

import org.jspecify.annotations.NullMarked;
