package dev.freshet.spark.files;

import dev.freshet.spark.interop.Internals;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.listing.Contents;
import dev.freshet.spark.listing.Listing;
import dev.freshet.spark.listing.Storage;
import dev.freshet.spark.statement.Statement;
import dev.freshet.spark.support.Warnings;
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
record UnregisteredPartitions(CatalogTable table, String timeZone, Warnings warnings) {

  List<CatalogTablePartition> find(
      Statement statement,
      Listing directories,
      List<Expression> filters,
      List<CatalogTablePartition> registered) {
    Contents contents =
        statement.read(List.of(directories), directories.location(), Set.of(), l -> false).get(0);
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

    CatalogTablePartition partition =
        new CatalogTablePartition(
            Scala.map(spec),
            Internals.withFirstArgument(CatalogStorageFormat.empty(), Option.apply(location)),
            Scala.map(Map.<String, String>of()),
            0,
            -1,
            Option.empty());
    try {
      partition.toRow(table.partitionSchema(), timeZone);
      return Optional.of(partition);
    } catch (RuntimeException e) {
      warnings.once("Skipping " + location + ": its name does not fit the partition columns", e);
      return Optional.empty();
    }
  }
}
