package dev.freshet.helm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.stack.ChildProcess;
import dev.freshet.stack.Ports;
import dev.freshet.stack.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** A real Kubernetes API server and its etcd, on loopback. With no nodes, no pod ever starts. */
final class ApiServer implements AutoCloseable {
  private final String token = UUID.randomUUID().toString();
  private final Path dir;
  private final String url;
  private final ChildProcess etcd;
  private final ChildProcess server;

  ApiServer(Path dir) throws IOException, GeneralSecurityException {
    String program = Tools.require("kube-apiserver").toString();
    Tools.require("curl");
    int port = Ports.free();
    String etcdUrl = "http://127.0.0.1:" + Ports.free();
    this.dir = dir;
    url = "https://127.0.0.1:" + port;
    Files.writeString(dir.resolve("tokens.csv"), token + ",admin,1,system:masters");
    Files.writeString(dir.resolve("signing.key"), signingKey());
    etcd =
        ChildProcess.start(
            "etcd",
            dir,
            List.of(
                Tools.require("etcd").toString(),
                "--listen-client-urls=" + etcdUrl,
                "--advertise-client-urls=" + etcdUrl,
                "--listen-peer-urls=http://127.0.0.1:" + Ports.free()),
            Map.of("ETCD_UNSUPPORTED_ARCH", "arm64"));
    server =
        ChildProcess.start(
            "kube-apiserver",
            dir,
            List.of(
                program,
                "--etcd-servers=" + etcdUrl,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--cert-dir=.",
                "--token-auth-file=tokens.csv",
                "--service-account-key-file=signing.key",
                "--service-account-signing-key-file=signing.key",
                "--service-account-issuer=" + url,
                "--enable-priority-and-fairness=false",
                "--watch-cache=false"),
            Map.of());
    server.awaitOutput("Serving securely");
    server.await(() -> request("/readyz", "").status() == 0);
  }

  /** Writes a kubeconfig for this server and returns Helm's option for it. */
  String helmOption() throws IOException {
    String kubeconfig =
        """
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test}}]
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: apiserver.crt}}]
        users: [{name: test, user: {token: "%s"}}]
        """;
    return "--kubeconfig="
        + Files.writeString(dir.resolve("kubeconfig"), kubeconfig.formatted(url, token));
  }

  /** Creates an object, or with {@code dryRun} only admits it. Unknown fields are errors. */
  Command create(JsonNode object, boolean dryRun) {
    String version = object.path("apiVersion").asText();
    String namespace = object.at("/metadata/namespace").asText();
    String kind = object.path("kind").asText().toLowerCase(Locale.ROOT);
    return request(
        (version.equals("v1") ? "/api/v1" : "/apis/" + version)
            + (namespace.isEmpty() ? "/" : "/namespaces/" + namespace + "/")
            + kind.replaceAll("y$", "ie").replaceAll("s$", "se")
            + "s?fieldValidation=Strict"
            + (dryRun ? "&dryRun=All" : ""),
        object.toString());
  }

  /** Posts the body, or gets the path if it is empty. The output starts with the headers. */
  Command request(String path, String body) {
    List<String> curl = new ArrayList<>(List.of("-sSi", "--fail-with-body", "--noproxy", "*"));
    curl.addAll(List.of("--cacert", dir.resolve("apiserver.crt").toString()));
    curl.addAll(List.of("--oauth2-bearer", token, url + path));
    if (!body.isEmpty()) {
      curl.addAll(List.of("-H", "Content-Type: application/json", "--data-binary", "@-"));
    }
    return Command.run("curl", curl, body);
  }

  @Override
  public void close() {
    server.close();
    etcd.close();
  }

  private static String signingKey() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
    return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
        .formatted(Base64.getMimeEncoder().encodeToString(key));
  }
}
