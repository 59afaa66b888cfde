package dev.freshet.system.faults;

import static org.awaitility.Awaitility.await;

import dev.freshet.stack.KafkaBroker;
import dev.freshet.stack.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartitionInfo;

/** Three brokers, which advertise a link's own proxies to whoever connects through that link. */
final class Brokers implements Closeable {
  static final int COUNT = 3;
  private static final String TOPIC = "freshet.invalidations";

  private final Map<Link, String> bootstrapServers = new HashMap<>();
  private final List<KafkaBroker> brokers;
  private final Admin admin;

  Brokers(Path dir, List<Link> links) throws IOException {
    List<Map<String, String>> settings = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      settings.add(settings(links));
    }
    brokers = KafkaBroker.startCluster(dir, settings);
    String direct =
        brokers.stream().map(KafkaBroker::bootstrapServers).collect(Collectors.joining(","));
    admin =
        Admin.create(
            Map.of(
                "bootstrap.servers", direct,
                "request.timeout.ms", 1000,
                "default.api.timeout.ms", 2000));
  }

  String bootstrapServers(Link link) {
    return bootstrapServers.get(link);
  }

  /** Waits until all replicas are in sync, so that one can be lost, and returns the leader. */
  KafkaBroker leader() {
    return leaderOf(awaitPartition(partition -> partition.isr().size() == COUNT));
  }

  KafkaBroker follower() {
    return brokers.get((brokers.indexOf(leader()) + 1) % COUNT);
  }

  void awaitLeaderOtherThan(KafkaBroker old) {
    awaitPartition(partition -> leaderOf(partition) != old);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    brokers.forEach(KafkaBroker::close);
  }

  private KafkaBroker leaderOf(TopicPartitionInfo partition) {
    return brokers.get(partition.leader().id() - 1);
  }

  private TopicPartitionInfo awaitPartition(Predicate<TopicPartitionInfo> condition) {
    return await()
        .pollInSameThread()
        .ignoreExceptions()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                admin
                    .describeTopics(List.of(TOPIC))
                    .allTopicNames()
                    .get()
                    .get(TOPIC)
                    .partitions()
                    .get(0),
            partition -> partition.leader() != null && condition.test(partition));
  }

  private Map<String, String> settings(List<Link> links) throws IOException {
    Map<String, String> settings = new HashMap<>();
    settings.put("min.insync.replicas", "2");
    settings.put("num.network.threads", "1");
    settings.put("broker.session.timeout.ms", "2500");
    settings.put("replica.lag.time.max.ms", "3000");
    for (Link link : links) {
      String listener = "LINK" + links.indexOf(link);
      int port = Ports.free();
      String proxy = "127.0.0.1:" + link.proxyTo(port);
      append(settings, "listeners", listener + "://127.0.0.1:" + port);
      append(settings, "advertised.listeners", listener + "://" + proxy);
      append(settings, "listener.security.protocol.map", listener + ":PLAINTEXT");
      append(bootstrapServers, link, proxy);
    }
    return settings;
  }

  private static <K> void append(Map<K, String> lists, K key, String item) {
    lists.merge(key, item, (list, next) -> list + "," + next);
  }
}
