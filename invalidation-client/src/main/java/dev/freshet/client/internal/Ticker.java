package dev.freshet.client.internal;

/** A monotonic clock. Only differences between its readings mean anything. */
interface Ticker {
  long nanos();
}
