package dev.freshet.spark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A session with Freshet, one without, and a folder and a table name of the test's own. */
@Timeout(300)
public abstract class SparkCase {
  /** The tag of the tests that run on every Spark line. */
  public static final String CORE = "core";

  /** Core tests that the build runs only on Spark 3.5 and 4.1, to save time. */
  public static final String SLOW = "slow";

  protected SparkSession spark;
  protected SparkSession stock;
  protected Lake lake;
  protected String table;

  protected Map<String, String> application() {
    return Map.of();
  }

  protected SparkSession newSession() {
    return Engine.application(application()).newSession();
  }

  @BeforeEach
  final void openSessions() {
    spark = newSession();
    stock = Engine.application(application()).newSession();
    stock.conf().set("spark.freshet.enabled", "false");
    lake = Lake.in(Lake.WATCHED);
    table = lake.folder();
  }

  @AfterEach
  final void tidy() {
    LakeFileSystem.interceptor = call -> {};
    Engine.topic().setHealthy(Lake.FLAKY, true);
    spark.catalog().clearCache();
    assertThat(LakeFileSystem.FORBIDDEN_WRITES.poll()).as("a write by Freshet").isNull();
  }

  /** Runs SQL in which $t is the test's table and $lake its folder. */
  protected Dataset<Row> sql(SparkSession session, String text) {
    return session.sql(text.replace("$lake", lake.url("")).replace("$t", table));
  }

  protected Dataset<Row> sql(String text) {
    return sql(spark, text);
  }

  /** Has the Freshet session keep its temp views fresh. */
  protected void followTempViews() {
    spark.conf().set("spark.freshet.follow", "tempViews");
  }

  /** Creates $t over $lake/data, with one integer column and no header. */
  protected void createNumbers() {
    sql("CREATE TABLE $t (id INT) USING csv LOCATION '$lake/data'");
  }

  /** Rows as sorted text, from a new action on the Dataset. */
  public static List<String> rows(Dataset<Row> data) {
    return data.select("*").collectAsList().stream()
        .map(row -> row.mkString(","))
        .sorted()
        .toList();
  }

  protected List<String> rows(SparkSession session) {
    return rows(session.table(table));
  }

  /** The rows, or the name of the error. */
  public static List<String> outcome(Supplier<Dataset<Row>> query) {
    try {
      return rows(query.get());
    } catch (Exception e) {
      return List.of(e.getClass().getSimpleName());
    }
  }

  /** Warms both sessions and makes the change: Freshet must follow it and stock Spark must not. */
  protected void assertOnlyFreshetFollows(
      Function<SparkSession, Dataset<Row>> query, Runnable change, String... expected) {
    assertThat(rows(query.apply(spark))).isEqualTo(rows(query.apply(stock)));
    change.run();
    assertThat(outcome(() -> query.apply(stock))).as("stock").isNotEqualTo(List.of(expected));
    assertThat(rows(query.apply(spark))).containsExactly(expected);
  }

  protected void assertOnlyFreshetFollows(Runnable change, String... expected) {
    assertOnlyFreshetFollows(session -> session.table(table), change, expected);
  }

  /** Stock Spark in an application of its own, which matters wherever data is cached. */
  protected SparkSession separateStock(Consumer<SparkSession> setUp) {
    SparkSession separate = Engine.separateStock(spark);
    setUp.accept(separate);
    return separate;
  }

  /** Caches $t in both applications. Only Freshet's must follow the change, and stay cached. */
  protected void assertOnlyFreshetsCacheFollows(
      SparkSession separate, Runnable change, String... expected) {
    List.of(spark, separate).forEach(session -> sql(session, "CACHE TABLE $t"));
    List<String> before = rows(separate);
    change.run();
    assertThat(rows(separate)).as("stock").isEqualTo(before).isNotEqualTo(List.of(expected));
    assertThat(rows(spark)).containsExactly(expected);
    assertThat(spark.catalog().isCached(table)).isTrue();
  }

  /** The driver's metadata calls on this test's folder, with paths relative to it. */
  protected List<String> callsDuring(Runnable work) {
    LakeFileSystem.CALLS.clear();
    work.run();
    return own(LakeFileSystem.CALLS.stream().toList());
  }

  protected List<String> filesOpenedDuring(Runnable work) {
    LakeFileSystem.OPENED.clear();
    work.run();
    return own(LakeFileSystem.OPENED.stream().toList());
  }

  private List<String> own(List<String> calls) {
    String folder = "/" + lake.folder() + "/";
    return calls.stream().filter(c -> c.contains(folder)).map(c -> c.replace(folder, "")).toList();
  }

  protected long metric(String name) {
    var source = spark.sparkContext().env().metricsSystem().getSourcesByName("freshet").head();
    return (Long) source.metricRegistry().getGauges().get(name).getValue();
  }

  protected String status(String column) {
    return String.valueOf(sql("SHOW FRESHNESS FOR $t").first().<Object>getAs(column));
  }

  /** A data file in some format, holding these values in a column named id. */
  protected byte[] fileOf(String format, int... ids) {
    Lake scratch = Lake.in(Lake.UNWATCHED);
    stock
        .createDataset(Arrays.stream(ids).boxed().toList(), Encoders.INT())
        .selectExpr(format.equals("text") ? "string(value) AS id" : "value AS id")
        .coalesce(1)
        .write()
        .format(format)
        .save(scratch.url("out"));
    return scratch.read(
        scratch.files("out").stream().filter(f -> f.startsWith("out/part")).findFirst().get());
  }
}
