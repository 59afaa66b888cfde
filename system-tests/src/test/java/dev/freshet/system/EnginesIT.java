package dev.freshet.system;

import static dev.freshet.system.WarmTable.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.stack.engines.Session;
import dev.freshet.stack.events.BlobEvent;
import dev.freshet.stack.run.Container;
import dev.freshet.system.SparkServer.Protocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Spark Connect, the Thrift server and the query profile, on a cluster with separate executors. An
 * event is acknowledged before the next query starts, so no result is waited for.
 */
@ExtendWith(Testbed.Shared.class)
class EnginesIT {
  private static final String INFERRED_CSV = "USING CSV OPTIONS (header true, inferSchema true)";
  private static final String PEOPLE = "Id,Name\n1,Ada\n";
  private static final List<String> SEED = List.of("Id,Name", "1,Ada");
  private static final AtomicInteger TABLES = new AtomicInteger();

  private static Testbed testbed;
  private static Container lake;
  private static SparkServer server;

  private final String table = "served_" + TABLES.incrementAndGet();
  private final String everything = "SELECT * FROM " + table;
  private final List<Session> sessions = new ArrayList<>();
  private Session first;
  private Session second;
  private Session stock;

  @BeforeAll
  static void startServer(Testbed shared) throws Exception {
    testbed = shared;
    lake = shared.manual;
    server = new SparkServer(Logs.emptyDirectory("engines"), shared.stack.sparkSettings());
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @AfterEach
  void closeSessions() throws Exception {
    for (Session session : sessions) {
      session.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void overwrittenCsv_showsItsRowsAndNewColumnInEverySession(Protocol protocol) throws Exception {
    warmCsvTable(protocol);

    change("a.csv", "Id,Name,Age\n1,Ada,36\n2,Bo,17\n");

    for (Session session : List.of(second, first)) {
      assertThat(session.run(everything)).containsExactly("Id,Name,Age", "1,Ada,36", "2,Bo,17");
    }
    assertThat(second.run("DESCRIBE " + table)).contains("Age,int,null");
    assertThat(stock.run(everything)).isEqualTo(SEED);

    List<String> freshness = second.run("SHOW FRESHNESS");
    assertThat(freshness).hasSize(2);
    assertThat(freshness.get(0))
        .isEqualTo(
            "table,location,state,reason,last_change,last_refresh,storage_calls,stale_queries");
    assertThat(freshness.get(1))
        .contains(table + "," + lake.url(table) + ",live,")
        .doesNotContain("null");
    assertThat(freshnessIn(stock)).contains(",off,");
  }

  @ParameterizedTest
  @EnumSource
  void cachedTable_refillsAndStaysCached(Protocol protocol) throws Exception {
    warmCsvTable(protocol);
    first.run("CACHE TABLE " + table);

    change("b.csv", "Id,Name\n2,Bo\n");

    assertThat(stock.run(everything)).isEqualTo(SEED);
    for (Session session : List.of(second, first)) {
      assertThat(session.run(everything)).containsExactly("Id,Name", "1,Ada", "2,Bo");
      assertThat(session.run("EXPLAIN " + everything).get(1)).contains("InMemoryRelation");
    }
  }

  /** The Thrift server closes a connection's file systems along with it. */
  @ParameterizedTest
  @EnumSource
  void cachedTable_outlivesTheSessionThatCachedIt(Protocol protocol) throws Exception {
    warmCsvTable(protocol);
    try (Session brief = server.open(protocol)) {
      brief.run("CACHE TABLE " + table);
    }

    change("b.csv", "Id,Name\n2,Bo\n");

    assertThat(stock.run(everything)).isEqualTo(SEED);
    assertThat(second.run(everything)).containsExactly("Id,Name", "1,Ada", "2,Bo");
    assertThat(second.run("EXPLAIN " + everything).get(1)).contains("InMemoryRelation");
  }

  @ParameterizedTest
  @EnumSource
  void insertIntoParquet_isSeenByOtherSessionsWithoutAnEvent(Protocol protocol) throws Exception {
    open(protocol);
    create("USING PARQUET", "AS SELECT 1 AS Id, 'Ada' AS Name");

    first.run("INSERT INTO " + table + " VALUES (2, 'Bo')");

    assertThat(second.run(everything)).containsExactly("Id,Name", "1,Ada", "2,Bo");
    assertThat(stock.run(everything)).isEqualTo(SEED);
  }

  /** The server resolves it again for each action, and still it keeps its rows and columns. */
  @ParameterizedTest
  @ValueSource(strings = {"$t", "SELECT * FROM $t", "WITH c AS (TABLE $t) TABLE c", "$url"})
  void connectDataFrame_isAValueAsInStockSpark(String source) throws Exception {
    warmCsvTable(Protocol.CONNECT);
    Callable<List<String>> held = frame(second, source, false);
    Callable<List<String>> heldByStock = frame(stock, source, false);
    assertThat(List.of(held.call(), held.call(), heldByStock.call())).containsOnly(SEED);

    change("b.csv", "Id,Name,Age\n2,Bo,17\n");

    assertThat(frame(second, source, false).call())
        .containsExactly("Id,Name,Age", "1,Ada,null", "2,Bo,17");
    assertThat(List.of(held.call(), heldByStock.call())).containsOnly(SEED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"$t", "SELECT * FROM $t", "$url"})
  void cachedConnectDataFrame_outlivesItsFiles(String source) throws Exception {
    warmCsvTable(Protocol.CONNECT);
    Callable<List<String>> held = frame(second, source, true);
    Callable<List<String>> heldByStock = frame(stock, source, true);
    assertThat(List.of(held.call(), heldByStock.call())).containsOnly(SEED);

    change("b.csv", "Id,Name\n2,Bo\n");
    lake.delete(table + "/a.csv");
    testbed.announce(BlobEvent.deleted(lake.name(), table + "/a.csv"));

    assertThat(frame(second, source, false).call()).containsExactly("Id,Name", "2,Bo");
    assertThat(List.of(held.call(), heldByStock.call())).containsOnly(SEED);
  }

  private Callable<List<String>> frame(Session session, String source, boolean cached) {
    String named = source.replace("$t", table).replace("$url", lake.url(table));
    return ((Session.WithDataFrames) session).holdFiltered(named, "Id > 0", cached);
  }

  @Test
  void connectSessions_shareOneStorageCallForAChangedFile() throws Exception {
    warmCsvTable(Protocol.CONNECT);
    long callsBefore = gauge("storageCalls");

    change("b.csv", "Id,Name\n2,Bo\n");

    for (Session session : List.of(first, second)) {
      assertThat(session.run(everything)).containsExactly("Id,Name", "1,Ada", "2,Bo");
    }
    assertThat(stock.run(everything)).isEqualTo(SEED);
    assertThat(gauge("storageCalls")).isEqualTo(callsBefore + 1);
  }

  @Test
  void mixedHeaders_areMatchedByNameOnBothExecutors() throws Exception {
    warmCsvTable(Protocol.JDBC);

    change("b.csv", "Name,Id\nBo,2\n");
    change("c.csv", "\uFEFFAge,Id,Name\r\n52,3,Chen\r\n");
    change("d.csv", "Id,Age\n4,28\n");

    assertThat(second.run(everything))
        .containsExactly("Id,Name,Age", "1,Ada,null", "2,Bo,null", "3,Chen,52", "4,null,28");
    assertThat(first.run("SELECT Name FROM " + table + " WHERE Id = 2"))
        .containsExactly("Name", "Bo");
    assertThat(stock.run(everything)).isEqualTo(SEED);
    patiently()
        .untilAsserted(
            () ->
                assertThat(server.api("executors"))
                    .filteredOn(executor -> executor.get("completedTasks").asInt() > 0)
                    .extracting(executor -> executor.get("id").asText())
                    .containsExactlyInAnyOrder("0", "1"));
  }

  @Test
  void cachedHiveFormatTable_followsItsFiles() throws Exception {
    lake.put(table + "/a.txt", "1,Ada\n");
    open(Protocol.JDBC);
    create("(Id INT, Name STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','", "");
    List.of(first, stock)
        .forEach(session -> Failable.run(() -> session.run("CACHE TABLE " + table)));

    change("b.txt", "2,Bo\n");

    assertThat(stock.run(everything)).isEqualTo(SEED);
    assertThat(second.run(everything)).containsExactly("Id,Name", "1,Ada", "2,Bo");
  }

  @Test
  void queryProfileAndMetrics_sayWhatWasRefreshed() throws Exception {
    warmCsvTable(Protocol.JDBC);
    long filesBefore = gauge("filesRefreshed");
    long callsBefore = gauge("storageCalls");

    change("a.csv", PEOPLE + "2,Bo\n");

    assertThat(scanOf(stock, "stale")).doesNotContain("Freshet");
    assertThat(scanOf(first, "repaired"))
        .containsPattern("Freshet: live, 1 changed file, 1 storage call, \\d+ ms");
    assertThat(scanOf(first, "warm")).contains("Freshet: live, nothing to refresh");
    assertThat(gauge("filesRefreshed")).isEqualTo(filesBefore + 1);
    assertThat(gauge("storageCalls")).isEqualTo(callsBefore + 1);
    assertThat(List.of(gauge("recordsApplied"), gauge("barriers"))).allMatch(count -> count > 0);
  }

  private void open(Protocol protocol) throws Exception {
    for (int i = 0; i < 3; i++) {
      sessions.add(server.open(protocol));
    }
    first = sessions.get(0);
    second = sessions.get(1);
    stock = sessions.get(2);
    stock.run("SET spark.freshet.enabled=false");
  }

  private void warmCsvTable(Protocol protocol) throws Exception {
    lake.put(table + "/a.csv", PEOPLE);
    open(protocol);
    create(INFERRED_CSV, "");
  }

  /** Creates the table, and has every session read it once it is live. */
  private void create(String format, String query) throws Exception {
    first.run(
        "CREATE TABLE %s %s LOCATION '%s' %s".formatted(table, format, lake.url(table), query));
    patiently().untilAsserted(() -> assertThat(freshnessIn(first)).contains(",live,"));
    for (Session session : sessions) {
      assertThat(session.run(everything)).isEqualTo(SEED);
    }
  }

  private void change(String file, String text) throws Exception {
    String path = table + "/" + file;
    lake.put(path, text);
    testbed.announce(BlobEvent.created("PutBlob", lake.name(), path, text.length()));
  }

  private String freshnessIn(Session session) throws Exception {
    return session.run("SHOW FRESHNESS FOR " + table).get(1);
  }

  /** Runs a query, and returns the name of its scan in the SQL tab. */
  private String scanOf(Session session, String label) throws Exception {
    String query = everything + " AS " + label;
    session.run(query);
    Callable<List<String>> scans =
        () ->
            server
                .api("sql?length=10000&planDescription=false")
                .valueStream()
                .filter(execution -> execution.get("description").asText().equals(query))
                .flatMap(execution -> execution.findValuesAsText("nodeName").stream())
                .filter(node -> node.startsWith("Scan") && node.contains(table))
                .toList();
    return patiently().until(scans, found -> !found.isEmpty()).get(0);
  }

  private static long gauge(String name) throws Exception {
    for (Map.Entry<String, JsonNode> gauge :
        server.ui("/metrics/json/").get("gauges").properties()) {
      if (gauge.getKey().endsWith(".driver.freshet." + name)) {
        return gauge.getValue().get("value").asLong();
      }
    }
    throw new AssertionError("Spark's metrics have no gauge freshet." + name);
  }
}
