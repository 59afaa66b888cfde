package dev.freshet.spark.index;

import dev.freshet.spark.driver.Query;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.listing.Contents;
import dev.freshet.spark.listing.Listing;
import dev.freshet.spark.listing.Storage;
import dev.freshet.spark.scala.Internals;
import dev.freshet.spark.scala.Plans;
import dev.freshet.spark.scala.Scala;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.Option;

/** Finds the partitions that MSCK REPAIR TABLE would add, and leaves the metastore alone. */
record UnregisteredPartitions(CatalogTable table, String timeZone) {

  List<CatalogTablePartition> find(
      Query query,
      Listing directories,
      List<Expression> filters,
      List<CatalogTablePartition> registered) {
    Contents contents =
        query.read(List.of(directories), directories.location(), Set.of(), l -> false).get(0);
    Set<Object> taken = new HashSet<>();
    for (CatalogTablePartition partition : registered) {
      taken.add(partition.spec());
      taken.add(partition.location());
    }
    Storage storage = directories.storage();
    List<CatalogTablePartition> found =
        contents.directories().keySet().stream()
            .map(storage::baseOf)
            .distinct()
            .flatMap(path -> partition(path, storage.resolve(path).toUri()).stream())
            .filter(p -> !taken.contains(p.spec()) && !taken.contains(p.location()))
            .toList();
    return Scala.list(
        ExternalCatalogUtils.prunePartitionsByFilter(
            table,
            Scala.<CatalogTablePartition>seq(found),
            Scala.<Expression>seq(filters),
            timeZone));
  }

  private Optional<CatalogTablePartition> partition(String path, URI location) {
    String[] names = StringUtils.split(path, '/');
    List<String> columns = Scala.list(table.partitionColumnNames());
    if (names.length != columns.size()) {
      return Optional.empty();
    }
    Map<String, String> spec = new HashMap<>();
    for (int i = 0; i < names.length; i++) {
      String[] pair = names[i].split("=", 2);
      if (!ExternalCatalogUtils.unescapePathName(pair[0]).equalsIgnoreCase(columns.get(i))) {
        return Optional.empty();
      }
      spec.put(columns.get(i), ExternalCatalogUtils.unescapePathName(pair[1]));
    }
    // The location comes first; the other arguments differ between Spark lines.
    List<Object> storage = Plans.arguments(CatalogStorageFormat.empty());
    storage.set(0, Option.apply(location));
    CatalogTablePartition partition =
        new CatalogTablePartition(
            Scala.map(spec),
            Internals.<CatalogStorageFormat>call(table.storage(), "copy", storage.toArray()),
            Scala.map(Map.<String, String>of()),
            0,
            -1,
            Option.empty());
    try {
      partition.toRow(table.partitionSchema(), timeZone);
      return Optional.of(partition);
    } catch (RuntimeException e) {
      Warnings.once("Skipping " + location + ": its name does not fit the partition columns", e);
      return Optional.empty();
    }
  }
}
