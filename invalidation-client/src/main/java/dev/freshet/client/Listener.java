package dev.freshet.client;

import dev.freshet.client.protocol.Message;

/**
 * Sees records in the topic's order, each after the journal has it. It runs on the client's reading
 * thread and holds up every barrier meanwhile, so it must not block. What it throws is logged.
 */
public interface Listener {

  /**
   * Receives one record, heartbeats included.
   *
   * @param replayed true for history: a record that the topic already held when the client began to
   *     read it, at start or after a gap
   */
  void onMessage(Message message, boolean replayed);

  /** Records were lost or unreadable: anything may have changed. Some may be replayed again. */
  default void onGap(String reason) {}
}
