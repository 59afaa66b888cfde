package dev.freshet.stack.events;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.stack.Azurite;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** A Blob Storage event of the emulator's account, in the Event Grid schema. Immutable. */
public final class BlobEvent {
  private static final String TOPIC =
      "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/local"
          + "/providers/Microsoft.Storage/storageAccounts/"
          + Azurite.ACCOUNT;
  private static final AtomicLong SEQUENCER = new AtomicLong();

  private final ObjectNode json;

  private BlobEvent(ObjectNode json) {
    this.json = json;
  }

  /** A blob was written by {@code api}, such as PutBlob or FlushWithClose. */
  public static BlobEvent created(String api, String container, String path, long length) {
    ObjectNode data = data(api).put("url", url(container, path)).put("contentLength", length);
    return of("BlobCreated", container, path, data.put("blobType", "BlockBlob"));
  }

  public static BlobEvent deleted(String container, String path) {
    return of("BlobDeleted", container, path, data("DeleteBlob").put("url", url(container, path)));
  }

  public static BlobEvent fileRenamed(String container, String from, String to) {
    return of("BlobRenamed", container, to, rename("RenameFile", container, from, to));
  }

  public static BlobEvent directoryRenamed(String container, String from, String to) {
    return of("DirectoryRenamed", container, to, rename("RenameDirectory", container, from, to));
  }

  /** The same event, said to have happened at another time. */
  public BlobEvent at(Instant time) {
    return new BlobEvent(json.deepCopy().put("eventTime", time.toString()));
  }

  BlobEvent withEtag(String etag) {
    ObjectNode copy = json.deepCopy();
    copy.withObjectProperty("data").put("eTag", etag);
    return new BlobEvent(copy);
  }

  /** The event as JSON. */
  @Override
  public String toString() {
    return json.toString();
  }

  /** The fields that every event has, whatever its type. */
  static ObjectNode envelope(String type, String subject, ObjectNode data) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("topic", TOPIC)
        .put("subject", subject)
        .put("eventType", type)
        .put("eventTime", Instant.now().toString())
        .put("id", UUID.randomUUID().toString())
        .put("dataVersion", "1")
        .put("metadataVersion", "1")
        .set("data", data);
  }

  private static BlobEvent of(String type, String container, String path, ObjectNode data) {
    String subject = "/blobServices/default/containers/" + container + "/blobs/" + path;
    return new BlobEvent(envelope("Microsoft.Storage." + type, subject, data));
  }

  private static ObjectNode rename(String api, String container, String from, String to) {
    return data(api)
        .put("sourceUrl", url(container, from))
        .put("destinationUrl", url(container, to));
  }

  private static ObjectNode data(String api) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("api", api)
        .put("requestId", UUID.randomUUID().toString())
        .put("sequencer", "%032x".formatted(SEQUENCER.incrementAndGet()));
  }

  private static String url(String container, String path) {
    return "https://" + Azurite.ACCOUNT + ".blob.core.windows.net/" + container + "/" + path;
  }
}
