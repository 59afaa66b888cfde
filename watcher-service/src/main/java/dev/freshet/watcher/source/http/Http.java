package dev.freshet.watcher.source.http;

import dev.freshet.watcher.source.DeliveryOutcome;
import dev.freshet.watcher.support.Failures;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and answers requests without blocking the event loop. */
public final class Http {
  private static final String BEARER = "Bearer ";

  private Http() {}

  public static @Nullable String bearerToken(HttpServerRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? header.substring(BEARER.length()).strip()
        : null;
  }

  /** Answers 200 once the changes are durable, or else 503, which senders retry. */
  static void answerWhenDurable(
      RoutingContext call,
      CompletableFuture<Void> durable,
      int accepted,
      Consumer<DeliveryOutcome> onOutcome) {
    io.vertx.core.Future.fromCompletionStage(durable, call.vertx().getOrCreateContext())
        .onSuccess(
            done -> {
              onOutcome.accept(DeliveryOutcome.ACCEPTED);
              json(call, 200, "{\"accepted\":" + accepted + "}");
            })
        .onFailure(
            failure -> {
              onOutcome.accept(DeliveryOutcome.REFUSED);
              unavailable(call, "Kafka did not take the changes: " + Failures.describe(failure));
            });
  }

  static void unavailable(RoutingContext call, String reason) {
    call.response().putHeader("Retry-After", "10");
    error(call, 503, reason);
  }

  static void unauthorized(RoutingContext call, String reason) {
    call.response().putHeader("WWW-Authenticate", "Bearer");
    error(call, 401, reason);
  }

  public static void error(RoutingContext call, int status, String reason) {
    call.request().resume();
    json(call, status, JsonObject.of("error", reason).encode());
  }

  public static void json(RoutingContext call, int status, String body) {
    call.response()
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(body);
  }
}
