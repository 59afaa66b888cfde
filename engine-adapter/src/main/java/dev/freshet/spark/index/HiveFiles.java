package dev.freshet.spark.index;

import dev.freshet.spark.driver.Query;
import dev.freshet.spark.listing.Listing;
import dev.freshet.spark.listing.Selection;
import dev.freshet.spark.scala.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import scala.Option;

/** Hive's readers list on every query, so only data cached from them can go stale. */
public final class HiveFiles {
  private HiveFiles() {}

  public static Dependency dependency(Query query, CatalogTable table) {
    Roots roots =
        new Roots(
            query.driver(),
            query.session().sessionState().newHadoopConf(),
            Selection.DEFAULT_HIDDEN);
    List<Object> before = state(query, table, roots);
    return later -> state(later, table, roots).equals(before);
  }

  /** Where a table's files are: its root, or the places that the metastore has for partitions. */
  public static List<Path> directories(SparkSession session, CatalogTable table) {
    if (table.partitionColumnNames().isEmpty() || !table.tracksPartitionsInCatalog()) {
      return Scala.optional(table.storage().locationUri()).map(Path::new).stream().toList();
    }
    return Scala.list(
            session.sessionState().catalog().listPartitions(table.identifier(), Option.empty()))
        .stream()
        .map(partition -> new Path(partition.location()))
        .toList();
  }

  private static List<Object> state(Query query, CatalogTable table, Roots roots) {
    List<Listing> listings =
        directories(query.session(), table).stream()
            .flatMap(path -> roots.listing(path, List.of()).stream())
            .filter(listing -> query.watches(listing.location()))
            .toList();
    List<Object> state = new ArrayList<>(listings);
    if (!listings.isEmpty()) {
      state.addAll(
          query.read(
              listings,
              query.driver().locate(new Path(table.location())).orElse(listings.get(0).location()),
              Set.of(),
              listing -> false));
    }
    return state;
  }
}
