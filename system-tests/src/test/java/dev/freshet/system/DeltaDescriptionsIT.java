package dev.freshet.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.client.ClientConfig;
import dev.freshet.client.InvalidationClient;
import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Message;
import dev.freshet.client.protocol.Message.DeltaCommit.Description;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The watcher describes commits that Spark made with features that Delta Standalone refuses. */
@ExtendWith(Testbed.Shared.class)
class DeltaDescriptionsIT {

  @Test
  void columnMappingAndDeletionVectors(Testbed testbed) {
    String url = testbed.stack.lake().url("described");
    String table = "delta.`" + url + "`";
    Map<Long, Description> described = new ConcurrentSkipListMap<>();
    ClientConfig subscriber =
        ClientConfig.builder(testbed.stack.kafka().bootstrapServers())
            .listener(
                (message, replayed) -> {
                  if (message instanceof Message.DeltaCommit commit
                      && commit.prefix().equals(Location.parse(url))
                      && commit.description() != null) {
                    described.put(commit.version(), commit.description());
                  }
                })
            .build();

    try (InvalidationClient client = InvalidationClient.start(subscriber)) {
      client.barrier();
      testbed.spark.sql(
          "CREATE TABLE "
              + table
              + " (id BIGINT) USING delta TBLPROPERTIES"
              + " ('delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = 'true')");
      testbed.spark.sql("INSERT INTO " + table + " SELECT id FROM range(0, 10, 1, 1)");
      testbed.spark.sql("DELETE FROM " + table + " WHERE id = 3");
      testbed.spark.sql("ALTER TABLE " + table + " RENAME COLUMN id TO `年`");
      testbed.spark.sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('team' = 'sales')");

      await().atMost(Duration.ofMinutes(1)).until(() -> described.size() == 5);
    }

    assertThat(described.values())
        .containsExactly(
            new Description("CREATE TABLE", true, 0, 0),
            new Description("WRITE", false, 1, 0),
            new Description("DELETE", false, 1, 1),
            new Description("RENAME COLUMN", true, 0, 0),
            new Description("SET TBLPROPERTIES", false, 0, 0));
    assertThat(
            testbed
                .spark
                .read()
                .text(url + "/_delta_log/00000000000000000002.json")
                .collectAsList()
                .toString())
        .contains("\"deletionVector\"");
  }
}
