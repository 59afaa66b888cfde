package dev.freshet.watcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.freshet.client.protocol.Message;
import dev.freshet.watcher.testing.Events;
import dev.freshet.watcher.testing.LocalIssuer;
import dev.freshet.watcher.testing.Servers;
import dev.freshet.watcher.testing.TopicReader;
import dev.freshet.watcher.testing.WatcherProcess;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The token exchange of workload identity, against stand-ins for Entra ID and for storage. */
class WorkloadIdentityIT {
  private static final String FEDERATED_TOKEN = "token-that-kubernetes-projects";
  private static final String ACCESS_TOKEN = "token-that-storage-accepts";

  @Test
  void poller_tradesTheProjectedTokenForOneThatOpensStorage(@TempDir Path directory)
      throws Exception {
    String brokers = Servers.kafka().bootstrapServers();
    HttpsServer azure = startServer();
    String url = "https://127.0.0.1:" + azure.getAddress().getPort();
    String yaml =
        """
        freshet:
          kafka.bootstrap.servers: %s
          topic.name: identity
          accounts.devstoreaccount1: {identity: workload, blob-endpoint: "%s/devstoreaccount1"}
          sources.lake: {type: poller, prefixes: "%s", interval: 200ms}
        """
            .formatted(brokers, url, Events.LAKE);
    Map<String, String> pod =
        Map.of(
            "AZURE_AUTHORITY_HOST",
            url + "/",
            "AZURE_TENANT_ID",
            LocalIssuer.TENANT,
            "AZURE_CLIENT_ID",
            UUID.randomUUID().toString(),
            "AZURE_FEDERATED_TOKEN_FILE",
            Files.writeString(directory.resolve("token"), FEDERATED_TOKEN).toString());
    String[] trust = {
      "-Djavax.net.ssl.trustStore=" + Servers.keyStore(),
      "-Djavax.net.ssl.trustStorePassword=" + Servers.STORE_PASSWORD,
      // With this hosts file no name outside this machine resolves.
      "-Djdk.net.hosts.file="
          + Files.writeString(directory.resolve("hosts"), "127.0.0.1 localhost\n")
    };
    try (WatcherProcess watcher = new WatcherProcess(yaml, pod, trust).awaitReady();
        TopicReader topic = new TopicReader(brokers, "identity")) {
      Message.Heartbeat first =
          topic.awaitHeartbeat("lake", beat -> !beat.detail().equals("starting"));

      assertThat(first.detail()).isEmpty();
      assertThat(watcher.process().output()).doesNotContain(FEDERATED_TOKEN, ACCESS_TOKEN);
    } finally {
      azure.stop(0);
    }
  }

  private static HttpsServer startServer() throws IOException, GeneralSecurityException {
    char[] password = Servers.STORE_PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(Servers.keyStore().toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext(
        "/" + LocalIssuer.TENANT + "/oauth2/v2.0/token",
        call ->
            answer(
                call,
                new String(call.getRequestBody().readAllBytes(), UTF_8)
                    .contains("client_assertion=" + FEDERATED_TOKEN),
                "application/json",
                "{\"token_type\":\"Bearer\",\"expires_in\":3600,\"access_token\":\""
                    + ACCESS_TOKEN
                    + "\"}"));
    server.createContext(
        "/devstoreaccount1/lake",
        call ->
            answer(
                call,
                ("Bearer " + ACCESS_TOKEN)
                    .equals(call.getRequestHeaders().getFirst("Authorization")),
                "application/xml",
                "<EnumerationResults><Blobs/><NextMarker/></EnumerationResults>"));
    server.start();
    return server;
  }

  private static void answer(HttpExchange call, boolean allowed, String type, String body)
      throws IOException {
    call.getResponseHeaders().set("Content-Type", type);
    call.sendResponseHeaders(allowed ? 200 : 403, 0);
    call.getResponseBody().write(allowed ? body.getBytes(UTF_8) : new byte[0]);
    call.close();
  }
}
