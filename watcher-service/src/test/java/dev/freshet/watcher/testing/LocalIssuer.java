package dev.freshet.watcher.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.UUID;
import java.util.function.Consumer;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.AlgorithmIdentifiers;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.lang.JoseException;

/** Stands in for Entra ID: it serves one tenant's signing keys, and signs tokens. */
public final class LocalIssuer implements AutoCloseable {
  public static final String TENANT = "7b1f0c52-3a44-4d0e-9c55-0f6f4a1d2e90";
  public static final String AUDIENCE = "api://freshet-webhook";
  public static final String EVENT_GRID = "4962773b-9cdb-44cf-a8bf-237846a00ab7";

  private final HttpServer server;
  private final RsaJsonWebKey key = RsaJwkGenerator.generateJwk(2048);

  public LocalIssuer() throws IOException, JoseException {
    key.setKeyId(UUID.randomUUID().toString());
    byte[] keys = new JsonWebKeySet(key).toJson().getBytes(UTF_8);
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/" + TENANT + "/discovery/v2.0/keys",
        exchange -> {
          exchange.sendResponseHeaders(200, keys.length);
          exchange.getResponseBody().write(keys);
          exchange.close();
        });
    server.start();
  }

  public String authority() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** The token that Event Grid would get, after a change to its claims. */
  public String token(Consumer<JwtClaims> change) throws JoseException {
    JwtClaims claims = new JwtClaims();
    claims.setIssuer(authority() + "/" + TENANT + "/v2.0");
    claims.setAudience(AUDIENCE);
    claims.setExpirationTimeMinutesInTheFuture(60);
    claims.setClaim("azp", EVENT_GRID);
    claims.setStringListClaim("roles", "AzureEventGridSecureWebhookSubscriber");
    change.accept(claims);
    JsonWebSignature token = new JsonWebSignature();
    token.setPayload(claims.toJson());
    token.setKey(key.getPrivateKey());
    token.setKeyIdHeaderValue(key.getKeyId());
    token.setAlgorithmHeaderValue(AlgorithmIdentifiers.RSA_USING_SHA256);
    return token.getCompactSerialization();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
