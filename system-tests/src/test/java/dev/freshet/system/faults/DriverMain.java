package dev.freshet.system.faults;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.freshet.stack.run.Sessions;
import dev.freshet.stack.run.SparkSettings;
import dev.freshet.system.faults.Driver.Answer;
import dev.freshet.system.faults.Driver.Request;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** A Spark driver that runs what {@link Driver} asks for, in the session that it names. */
final class DriverMain {
  static final String READY = "The driver is ready";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, SparkSession> sessions = new ConcurrentHashMap<>();
  private final SparkSession spark;

  private DriverMain(SparkSession spark) {
    this.spark = spark;
  }

  /** Takes a port, and Spark's settings as JSON. */
  public static void main(String[] arguments) throws IOException {
    DriverMain driver =
        new DriverMain(SparkSettings.embed(JSON.readValue(arguments[1], new TypeReference<>() {})));
    HttpServer server =
        HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", driver::serve);
    server.start();
    System.out.println(READY);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] answer =
          JSON.writeValueAsBytes(answer(JSON.readValue(exchange.getRequestBody(), Request.class)));
      exchange.sendResponseHeaders(200, answer.length);
      exchange.getResponseBody().write(answer);
    }
  }

  private Answer answer(Request request) {
    SparkSession session = sessions.computeIfAbsent(request.session(), name -> spark.newSession());
    Table table = request.table();
    try {
      if (table == null) {
        session.sql(request.statement());
        return new Answer(Map.of(), "", null);
      }
      Map<Integer, Integer> versions =
          table.kind() == Table.Kind.WIDE ? planned(session, table) : executed(session, table);
      // Asked afterwards, so that the query cannot lean on anything that this does.
      return new Answer(versions, Sessions.state(session, table.name()), null);
    } catch (Exception e) {
      e.printStackTrace();
      return new Answer(Map.of(), "failed", Throwables.getCausalChain(e).toString());
    }
  }

  private static Map<Integer, Integer> executed(SparkSession session, Table table) {
    Map<Integer, Integer> versions = new TreeMap<>();
    for (Row row : session.sql("SELECT file FROM " + table.name()).collectAsList()) {
      versions.merge(row.getInt(0), 1, Integer::sum);
    }
    versions.replaceAll((file, rows) -> rows / 2);
    return versions;
  }

  private static Map<Integer, Integer> planned(SparkSession session, Table table) {
    SparkPlan plan = session.sql("SELECT file FROM " + table.name()).queryExecution().sparkPlan();
    FileSourceScanExec scan = (FileSourceScanExec) plan.collectLeaves().head();
    Map<Integer, Integer> versions = new TreeMap<>();
    for (PartitionedFile file : scan.selectedPartitions().toPartitionArray()) {
      versions.put(
          Integer.valueOf(file.toPath().getName().replace(".csv", "")),
          (int) file.length() / Table.BYTES_PER_VERSION);
    }
    return versions;
  }
}
