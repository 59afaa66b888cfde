package dev.freshet.watcher.testing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.client.protocol.Location;
import dev.freshet.stack.Azurite;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes events the way Blob Storage reports them, for the container {@link #LAKE}. */
public final class Events {
  public static final Location LAKE = new Location(Azurite.ACCOUNT, "lake", "");

  private Events() {}

  public static Location lake(String path) {
    return LAKE.resolve(path);
  }

  public static String url(String path) {
    return "https://" + LAKE.account() + ".dfs.core.windows.net/lake/" + path;
  }

  /** An event in the Event Grid schema, such as {@code event("BlobDeleted", "DeleteBlob", p)}. */
  public static ObjectNode event(String type, String api, String path) {
    ObjectNode event = JsonNodeFactory.instance.objectNode();
    event.put("id", UUID.randomUUID().toString());
    event.put(
        "topic",
        "/subscriptions/1/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/"
            + LAKE.account());
    event.put("subject", "/blobServices/default/containers/lake/blobs/" + path);
    event.put("eventType", "Microsoft.Storage." + type);
    event.put("eventTime", Instant.now().toString());
    ObjectNode data = event.putObject("data").put("api", api).put("url", url(path));
    data.putObject("storageDiagnostics").put("batchId", "1");
    return event.put("dataVersion", "");
  }

  public static ObjectNode created(String path) {
    return event("BlobCreated", "PutBlob", path);
  }

  public static ObjectNode renamed(String type, String from, String to) {
    ObjectNode event = event(type, "RenameFile", to);
    data(event).put("sourceUrl", url(from)).put("destinationUrl", url(to)).remove("url");
    return event;
  }

  public static ObjectNode data(ObjectNode event) {
    return event.withObjectProperty("data");
  }

  public static ObjectNode asCloudEvent(ObjectNode event) {
    ObjectNode cloud = event.deepCopy().put("specversion", "1.0");
    cloud.remove("dataVersion");
    Map.of("topic", "source", "eventType", "type", "eventTime", "time")
        .forEach((from, to) -> cloud.set(to, cloud.remove(from)));
    return cloud;
  }

  /** A JSON array of events, or of any other JSON texts. */
  public static String batch(Object... events) {
    return Stream.of(events).map(Object::toString).collect(Collectors.joining(",", "[", "]"));
  }
}
