package dev.freshet.watcher.source.http;

import dev.freshet.watcher.source.DeliveryOutcome;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Collects request bodies, within a limit for each and a budget for all that are arriving at once.
 * It ignores the content type, by which Vert.x's body handler would decode some bodies as forms.
 */
public final class BodyReader {
  private final int limit;
  private final AtomicLong budget;

  /** The budget is a quarter of the heap, and at least one body. */
  public BodyReader(int limit) {
    this(limit, Math.max(limit, Runtime.getRuntime().maxMemory() / 4));
  }

  BodyReader(int limit, long budget) {
    this.limit = limit;
    this.budget = new AtomicLong(budget);
  }

  /** Passes on the whole body, or else answers 413 or 503 itself and reports which. */
  void read(RoutingContext call, Consumer<byte[]> onBody, Consumer<DeliveryOutcome> onDropped) {
    HttpServerRequest request = call.request();
    if (request.isEnded()) {
      onBody.accept(new byte[0]);
      return;
    }
    Body body = new Body();
    call.addEndHandler(answeredOrDisconnected -> body.discard());
    request.endHandler(end -> onBody.accept(body.take()));
    request.handler(
        chunk -> {
          boolean withinBudget = body.add(chunk);
          boolean tooLarge = body.length > limit;
          if (tooLarge || !withinBudget) {
            request.handler(null).endHandler(null);
            body.discard();
            onDropped.accept(tooLarge ? DeliveryOutcome.TOO_LARGE : DeliveryOutcome.REFUSED);
            if (tooLarge) {
              Http.error(call, 413, "The body is over " + limit + " bytes (freshet.max-body-size)");
            } else {
              Http.unavailable(call, "Too many bodies are arriving at once for this heap");
            }
          }
        });
    request.resume();
  }

  long budgetLeft() {
    return budget.get();
  }

  /** What has arrived of one request. Only that request's event loop touches it. */
  private final class Body {
    private final List<Buffer> chunks = new ArrayList<>();
    private int length;

    boolean add(Buffer chunk) {
      chunks.add(chunk);
      length += chunk.length();
      return budget.addAndGet(-chunk.length()) >= 0;
    }

    byte[] take() {
      byte[] bytes = new byte[length];
      int offset = 0;
      for (Buffer chunk : chunks) {
        chunk.getBytes(bytes, offset);
        offset += chunk.length();
      }
      discard();
      return bytes;
    }

    void discard() {
      budget.addAndGet(length);
      length = 0;
      chunks.clear();
    }
  }
}
