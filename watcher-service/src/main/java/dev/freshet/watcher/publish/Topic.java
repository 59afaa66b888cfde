package dev.freshet.watcher.publish;

import dev.freshet.client.protocol.Message;
import java.util.List;

/** Where records go. One thread uses it. */
public interface Topic extends AutoCloseable {

  /** Returns once every one of the messages is durable. */
  void append(List<Message> messages) throws Exception;

  @Override
  void close();
}
