package dev.freshet.helm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.stack.Checkout;
import dev.freshet.stack.ChildProcess;
import dev.freshet.stack.Ports;
import dev.freshet.stack.Tools;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The image, pushed by Maven to a real registry on loopback. Its base is empty: it has no JRE. */
class ImageIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, JsonNode> MANIFESTS = new HashMap<>();

  @TempDir static Path dir;
  @AutoClose static ChildProcess registry;
  private static String address;

  @BeforeAll
  static void push() throws IOException {
    String program = Tools.require("docker-registry").toString();
    address = "127.0.0.1:" + Ports.free();
    Files.writeString(
        dir.resolve("registry.yaml"),
        "{version: 0.1, http: {addr: '%s'}, storage: {filesystem: {rootdirectory: '%s'}}}"
            .formatted(address, dir));
    registry =
        ChildProcess.start("registry", dir, List.of(program, "serve", "registry.yaml"), Map.of());
    registry.awaitOutput("listening on");

    List<String> maven =
        List.of(
            Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
            "--batch-mode",
            "--file=" + Checkout.resolve("image/pom.xml"),
            "-Pimage",
            "-Dquick",
            "-Dmaven.repo.local=" + System.getProperty("maven.repo.local"),
            "-Dimage.registry=" + address,
            "-Dimage.base=scratch",
            "-Djib.allowInsecureRegistries=true",
            "-Djib.disableUpdateChecks=true",
            "package");
    ChildProcess.start("maven", dir, maven, Map.of("DOCKER_CONFIG", dir.toString())).awaitSuccess();

    for (JsonNode entry :
        json("manifests/" + System.getProperty("freshet.version")).path("manifests")) {
      MANIFESTS.put(
          entry.at("/platform/os").asText() + "/" + entry.at("/platform/architecture").asText(),
          json("manifests/" + entry.path("digest").asText()));
    }
  }

  @Test
  void oneTagHoldsBothPlatformsWithTheSameLayers() throws IOException {
    assertThat(MANIFESTS).containsOnlyKeys("linux/amd64", "linux/arm64");
    assertThat(MANIFESTS.get("linux/amd64").path("layers"))
        .hasSize(4)
        .isEqualTo(MANIFESTS.get("linux/arm64").path("layers"));
    assertThat(configOf("linux/amd64").path("architecture").asText()).isEqualTo("amd64");
    assertThat(configOf("linux/arm64").path("architecture").asText()).isEqualTo("arm64");
  }

  @Test
  void userAndPortAreTheCharts() throws IOException {
    JsonNode image = configOf("linux/arm64").path("config");
    JsonNode pod = Chart.example("webhook").pod("freshet").path("spec");

    assertThat(image.path("User").asText())
        .isEqualTo(
            pod.at("/securityContext/runAsUser") + ":" + pod.at("/securityContext/runAsGroup"));
    assertThat(image.path("ExposedPorts").fieldNames())
        .toIterable()
        .containsExactly(pod.at("/containers/0/ports/0/containerPort") + "/tcp");
  }

  @Test
  void entryPointStartsTheWatcherFromTheLayersAlone(@TempDir Path root) throws IOException {
    for (JsonNode layer : MANIFESTS.get("linux/amd64").path("layers")) {
      Path archive = dir.resolve(layer.path("digest").asText().replace(':', '-'));
      try (InputStream blob = open("blobs/" + layer.path("digest").asText())) {
        Files.copy(blob, archive);
      }
      Command.run("tar", List.of("-xzf", archive.toString(), "-C", root.toString()), "")
          .succeeded();
    }
    JsonNode image = configOf("linux/amd64").path("config");
    List<String> entryPoint = new ArrayList<>();
    image.path("Entrypoint").forEach(word -> entryPoint.add(word.asText()));
    int port = Ports.free();
    Map<String, String> environment =
        Map.of(
            "QUARKUS_HTTP_HOST",
            "127.0.0.1",
            "QUARKUS_HTTP_PORT",
            Integer.toString(port),
            "FRESHET_KAFKA_BOOTSTRAP_SERVERS",
            "127.0.0.1:" + Ports.free(),
            "FRESHET_API_TOKENS",
            "a-token-for-the-image-test");

    Path workingDirectory = Path.of(root + image.path("WorkingDir").asText());
    try (ChildProcess watcher =
        ChildProcess.start("watcher", workingDirectory, entryPoint, environment)) {
      watcher.awaitOutput("Listening on");

      JsonNode liveness =
          JSON.readTree(
              URI.create("http://127.0.0.1:" + port + "/q/health/live").toURL().openStream());
      assertThat(liveness.path("status").asText()).isEqualTo("UP");
    }
  }

  private static JsonNode configOf(String platform) throws IOException {
    return json("blobs/" + MANIFESTS.get(platform).at("/config/digest").asText());
  }

  private static JsonNode json(String path) throws IOException {
    return JSON.readTree(open(path));
  }

  private static InputStream open(String path) throws IOException {
    URLConnection connection =
        URI.create("http://" + address + "/v2/freshet-watcher/" + path).toURL().openConnection();
    connection.setRequestProperty(
        "Accept",
        "application/vnd.docker.distribution.manifest.list.v2+json,"
            + " application/vnd.docker.distribution.manifest.v2+json");
    return connection.getInputStream();
  }
}
