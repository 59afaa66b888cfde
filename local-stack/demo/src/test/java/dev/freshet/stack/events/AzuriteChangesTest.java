package dev.freshet.stack.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.stack.Azurite;
import dev.freshet.stack.run.Container;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AzuriteChangesTest {
  @Test
  void subscribe_hearsEachWayOfWritingAndNothingElse(@TempDir Path dir) throws Exception {
    List<BlobEvent> events = new CopyOnWriteArrayList<>();
    try (AzuriteChanges changes = AzuriteChanges.listen();
        Azurite azurite = Azurite.start(dir, changes.environment())) {
      changes.subscribe("lake", events::add);
      Container lake = Container.create(azurite, "lake");
      BlockBlobClient inBlocks = lake.client().getBlobClient("blocks").getBlockBlobClient();

      Container.create(azurite, "other").put("unheard", "x");
      assertThatThrownBy(() -> lake.delete("absent")).hasMessageContaining("BlobNotFound");
      lake.put("名前 100%.csv", "12345");
      inBlocks.stageBlock("AAAA", BinaryData.fromString("123"));
      inBlocks.commitBlockList(List.of("AAAA"));
      lake.client().getBlobClient("copy").copyFromUrl(inBlocks.getBlobUrl());
      lake.delete("blocks");

      await().until(() -> events.size() >= 4);
    }

    List<String> heard = new ArrayList<>();
    for (BlobEvent event : events) {
      JsonNode json = new ObjectMapper().readTree(event.toString());
      heard.add(
          String.join(
              "|",
              json.get("eventType").asText(),
              json.at("/data/api").asText(),
              json.get("subject").asText().replace("/blobServices/default/containers/", ""),
              json.at("/data/contentLength").asText()));
    }
    assertThat(heard)
        .containsExactly(
            "Microsoft.Storage.BlobCreated|PutBlob|lake/blobs/名前 100%.csv|5",
            "Microsoft.Storage.BlobCreated|PutBlockList|lake/blobs/blocks|3",
            "Microsoft.Storage.BlobCreated|CopyBlob|lake/blobs/copy|3",
            "Microsoft.Storage.BlobDeleted|DeleteBlob|lake/blobs/blocks|");
  }
}
