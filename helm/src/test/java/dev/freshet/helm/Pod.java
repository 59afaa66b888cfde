package dev.freshet.helm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Does a kubelet's part for one Deployment: it lays out the volumes and resolves the variables. */
public final class Pod {
  private static final String MOUNTS = "/etc/freshet/";

  private Pod() {}

  /**
   * Writes the pod's files under {@code root} and returns its environment. Paths of mounts gain
   * {@code root} as a prefix; nothing else differs from what the chart rendered.
   *
   * @param secrets the data of each Secret, by its name
   */
  public static Map<String, String> materialize(
      Release release, String deployment, Map<String, Map<String, String>> secrets, Path root)
      throws IOException {
    Map<String, Map<String, String>> volumes = new HashMap<>();
    for (JsonNode volume : release.pod(deployment).at("/spec/volumes")) {
      Map<String, String> files = new HashMap<>();
      if (volume.has("configMap")) {
        JsonNode data =
            release.get("ConfigMap/" + volume.at("/configMap/name").asText()).path("data");
        data.fields().forEachRemaining(file -> files.put(file.getKey(), file.getValue().asText()));
      } else if (volume.has("secret")) {
        files.putAll(secrets.get(volume.at("/secret/secretName").asText()));
      }
      volumes.put(volume.path("name").asText(), files);
    }
    JsonNode container = release.container(deployment);
    for (JsonNode mount : container.path("volumeMounts")) {
      Path directory = Files.createDirectories(Path.of(root + mount.path("mountPath").asText()));
      for (Map.Entry<String, String> file : volumes.get(mount.path("name").asText()).entrySet()) {
        Files.writeString(
            directory.resolve(file.getKey()), file.getValue().replace(MOUNTS, root + MOUNTS));
      }
    }
    Map<String, String> environment = new HashMap<>();
    for (JsonNode variable : container.path("env")) {
      JsonNode reference = variable.at("/valueFrom/secretKeyRef");
      String value =
          reference.isMissingNode()
              ? variable.path("value").asText().replace(MOUNTS, root + MOUNTS)
              : secrets.get(reference.path("name").asText()).get(reference.path("key").asText());
      environment.put(variable.path("name").asText(), requireNonNull(value, variable::toString));
    }
    return environment;
  }
}
