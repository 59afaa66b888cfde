package dev.freshet.watcher.source.http;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** {@code GET /q/openapi}: the description of the endpoints, as JSON. */
public final class OpenApiEndpoint {
  private OpenApiEndpoint() {}

  public static void addTo(Router router) {
    router.get("/q/openapi").blockingHandler(call -> Http.json(call, 200, document()));
  }

  private static String document() {
    try (InputStream yaml = OpenApiEndpoint.class.getResourceAsStream("/openapi.yaml")) {
      return new YAMLMapper().readTree(yaml).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
