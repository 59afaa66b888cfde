package dev.freshet.spark.lookup;

import dev.freshet.spark.interop.Plans;
import dev.freshet.spark.interop.Scala;
import java.util.List;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.UnresolvedCatalogRelation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Spark fetches a table's entry from the metastore for every query, and then ignores it if the
 * session has a cached relation. Comparing the two shows DDL by any session or driver at once, and
 * costs no further call.
 */
final class CatalogEntries {
  private CatalogEntries() {}

  static UnresolvedCatalogRelation current(SparkSession session, CatalogTable cached) {
    return Scala.list(AnalysisContext.get().relationCache().values()).stream()
        .flatMap(plan -> Plans.find(plan, UnresolvedCatalogRelation.class).stream())
        .filter(entry -> !entry.isStreaming())
        .filter(entry -> entry.tableMeta().identifier().equals(cached.identifier()))
        .findFirst()
        .orElseGet(
            () ->
                new UnresolvedCatalogRelation(
                    fetch(session, cached), CaseInsensitiveStringMap.empty(), false));
  }

  private static CatalogTable fetch(SparkSession session, CatalogTable cached) {
    var catalog = session.sessionState().catalog();
    boolean inSessionCatalog =
        Scala.optional(cached.identifier().catalog()).stream().allMatch("spark_catalog"::equals);
    return inSessionCatalog && catalog.tableExists(cached.identifier())
        ? Failable.get(() -> catalog.getTableMetadata(cached.identifier()))
        : cached;
  }

  static boolean differ(CatalogTable before, CatalogTable after) {
    return !definition(before).equals(definition(after));
  }

  private static List<Object> definition(CatalogTable table) {
    return List.of(
        table.schema(),
        table.storage(),
        table.provider(),
        table.partitionColumnNames(),
        table.bucketSpec(),
        table.tracksPartitionsInCatalog(),
        table.properties(),
        table.stats());
  }
}
