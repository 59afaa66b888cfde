package dev.freshet.client;

import static dev.freshet.client.Samples.ELSEWHERE;
import static dev.freshet.client.Samples.LAKE;
import static dev.freshet.client.Samples.SALES;
import static dev.freshet.client.Samples.changed;
import static dev.freshet.client.Samples.heartbeat;
import static dev.freshet.client.TestTopic.done;
import static dev.freshet.client.TestTopic.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.protocol.Message;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedBroker.Resolver.class)
class InvalidationClientTest {
  @AutoClose private final TestTopic topic;

  InvalidationClientTest(SharedBroker kafka) {
    topic = new TestTopic(kafka.servers()).create();
  }

  @Test
  void barrier_showsEveryAcknowledgedChangeToConcurrentCallers() {
    try (InvalidationClient client = InvalidationClient.start(topic.config().build())) {
      topic.beatUntilLive(client, LAKE);
      IntStream.range(0, 4)
          .mapToObj(
              caller ->
                  CompletableFuture.runAsync(
                      () -> writeThenRead(client, "caller-" + caller),
                      work -> new Thread(work).start()))
          .toList()
          .forEach(CompletableFuture::join);

      assertThat(client.stats().gaps()).isZero();
      assertThat(client.stats().connectionFailures()).isZero();
      assertThat(done(topic.admin.listGroups().all())).isEmpty();
    }
  }

  @Test
  void barrier_withATicket_showsWhatWasAcknowledgedBeforeIt() {
    try (InvalidationClient client = InvalidationClient.start(topic.config().build())) {
      topic.beatUntilLive(client, LAKE);
      long stamp = client.journal().stamp();
      topic.send(changed(SALES, "a"));
      InvalidationClient.Ticket ticket = client.requestBarrier();
      client.barrier(ticket);
      assertThat(client.journal().changesSince(SALES, stamp).files()).containsExactly("a");
    }
  }

  @Test
  void barrier_withAnotherClientsTicket_isAWholeBarrier() {
    InvalidationClient.Ticket foreign;
    try (InvalidationClient other = InvalidationClient.start(topic.config().build())) {
      foreign = other.requestBarrier();
    }
    try (InvalidationClient client = InvalidationClient.start(topic.config().build())) {
      topic.beatUntilLive(client, LAKE);
      for (int i = 0; i < 100; i++) {
        long stamp = client.journal().stamp();
        topic.send(changed(SALES, "a"));
        client.barrier(foreign);
        assertThat(client.journal().changesSince(SALES, stamp).files()).containsExactly("a");
      }
    }
  }

  @Test
  void firstBarrier_waitsUntilLive() {
    try (InvalidationClient client = InvalidationClient.start(topic.config().build())) {
      CompletableFuture<Coverage> firstQuery =
          CompletableFuture.supplyAsync(
              () -> {
                client.barrier();
                return client.coverage(SALES);
              });
      topic.beatUntilLive(client, LAKE);
      assertThat(firstQuery.join().state()).isEqualTo(Coverage.State.LIVE);
    }
  }

  @Test
  void severalTopics_shareOneJournal(SharedBroker kafka) {
    try (TestTopic other = new TestTopic(kafka.servers()).create();
        InvalidationClient client =
            InvalidationClient.start(
                topic.config().topics(List.of(topic.name, other.name)).build())) {
      topic.beatUntilLive(client, LAKE);
      other.beatUntilLive(client, ELSEWHERE);
      long stamp = client.journal().stamp();
      topic.send(changed(SALES, "a"));
      other.send(changed(ELSEWHERE, "b"));
      client.barrier();
      assertThat(client.journal().changesSince(SALES, stamp).files()).containsExactly("a");
      assertThat(client.journal().changesSince(ELSEWHERE, stamp).files()).containsExactly("b");
    }
  }

  @Test
  void tail_isReplayed_andNamesSilentSources() {
    Message recent = changed(SALES, "recent");
    Message silent = heartbeat("pond", ELSEWHERE, Instant.now());
    List.of(changed(SALES, "too old"), silent, recent).forEach(topic::send);
    List<Message> history = new CopyOnWriteArrayList<>();
    ClientConfig config =
        topic.config().replayRecords(2).listener((message, old) -> history.add(message)).build();
    try (InvalidationClient client = InvalidationClient.start(config)) {
      eventually().until(() -> history.size() == 2);
      assertThat(history).containsExactly(silent, recent);
      assertThat(client.coverage(ELSEWHERE).reason()).contains("'pond' has sent no heartbeat");
    }
  }

  @Test
  void close_degradesAndEndsItsThreads() {
    InvalidationClient client = InvalidationClient.start(topic.config().build());
    topic.beatUntilLive(client, LAKE);
    client.close();
    client.barrier();
    assertThat(client.coverage(SALES))
        .isEqualTo(new Coverage(Coverage.State.DEGRADED, "the client is closed", false));
    eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("freshet-")));
  }

  @Test
  void connectionStringInPlaceOfServers_isNamedButNotShown() {
    ClientConfig config = ClientConfig.builder("Endpoint=sb://hubs/;SharedAccessKey=hush").build();
    try (InvalidationClient client = InvalidationClient.start(config)) {
      eventually().until(() -> client.stats().connectionFailures() > 0);
      assertThat(client.coverage(SALES).reason()).contains("host:port").doesNotContain("hush");
    }
  }

  private void writeThenRead(InvalidationClient client, String table) {
    for (int i = 0; i < 100; i++) {
      long stamp = client.journal().stamp();
      topic.send(changed(LAKE.resolve(table), "file-" + i));
      client.barrier();
      assertThat(client.journal().changesSince(LAKE.resolve(table), stamp).files())
          .containsExactly("file-" + i);
    }
  }
}
