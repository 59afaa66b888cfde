package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.SparkCase;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.RelationProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** Other people's catalogs and file indexes. */
class PluginsIT extends SparkCase {
  /** Swallows the call that REFRESH TABLE makes on a catalog. */
  public static class DeafCatalog extends DelegatingCatalogExtension {
    @Override
    public void invalidateTable(Identifier name) {}
  }

  @ParameterizedTest
  @ValueSource(strings = {"repair", "portable"})
  void catalogThatIgnoresInvalidation(String mode) {
    lake.put("data/a.csv", "1");
    createNumbers();
    spark = newSession();
    spark.conf().set("spark.freshet.mode", mode);
    List.of(spark, stock)
        .forEach(s -> s.conf().set("spark.sql.catalog.spark_catalog", DeafCatalog.class.getName()));
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "2"), "1", "2");
  }

  @Test
  void tempViewOverAnUnknownFileIndexCannotFollowAndSaysSo() {
    followTempViews();
    lake.put("data/a.csv", "1");
    overUnknownIndex(spark).createOrReplaceTempView(table);
    assertThat(status("reason")).contains("refreshed whole");
    lake.put("data/b.csv", "2");
    assertThat(rows(spark)).containsExactly("1");
    assertThat(status("state")).isEqualTo("held");
  }

  /** Builds its relations over an index that Freshet does not know, as Hudi does. */
  public static class UnknownFormat implements RelationProvider {
    @Override
    public BaseRelation createRelation(
        SQLContext context, scala.collection.immutable.Map<String, String> options) {
      return withUnknownIndex(context.sparkSession(), options.apply("path"));
    }
  }

  @Test
  @Tag(CORE)
  void tableWithAnUnknownFileIndexIsResolvedAgain() {
    lake.put("data/a.csv", "1");
    sql("CREATE TABLE $t USING `" + UnknownFormat.class.getName() + "` LOCATION '$lake/data'");
    Dataset<Row> held = spark.table(table);
    assertOnlyFreshetFollows(() -> lake.put("data/b.csv", "2"), "1", "2");
    assertThat(callsDuring(() -> rows(spark))).isEmpty();
    sql("CACHE TABLE $t");
    lake.put("data/c.csv", "3");
    assertThat(rows(spark)).containsExactly("1", "2", "3");
    assertThat(filesOpenedDuring(() -> rows(spark))).isEmpty();
    assertThat(rows(held)).containsExactly("1");
  }

  private Dataset<Row> overUnknownIndex(SparkSession session) {
    return session.baseRelationToDataFrame(withUnknownIndex(session, lake.url("data")));
  }

  private static BaseRelation withUnknownIndex(SparkSession session, String path) {
    HadoopFsRelation csv =
        (HadoopFsRelation)
            ((LogicalRelation)
                    session.read().schema("id INT").csv(path).queryExecution().analyzed())
                .relation();
    InMemoryFileIndex unknown =
        new InMemoryFileIndex(
            session,
            csv.location().rootPaths(),
            csv.options(),
            Option.empty(),
            NoopCache$.MODULE$,
            Option.empty(),
            Option.empty()) {};
    return new HadoopFsRelation(
        unknown,
        csv.partitionSchema(),
        csv.dataSchema(),
        csv.bucketSpec(),
        csv.fileFormat(),
        csv.options(),
        session);
  }

  @Test
  void sourceWithNoFileIndexIsReportedAsNotCovered() {
    sql(
        "CREATE TEMP VIEW $t USING kafka OPTIONS (subscribe 'any', kafka.bootstrap.servers '"
            + Engine.topic().servers()
            + "')");
    assertThat(status("state")).isEqualTo("not covered");
  }
}
