package dev.freshet.spark.columns;

import com.github.benmanes.caffeine.cache.Cache;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.support.Caches;
import dev.freshet.spark.support.Warnings;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/** What an application has learnt about the columns in its tables' files. */
public final class Columns {
  private static final String PROPERTY = "freshet.schema";
  private static final int MOST_READERS = 10_000;

  private final Warnings warnings;

  /** By Spark's own index, which lives as long as a session's relation. */
  private final Cache<FileIndex, Evolution.KnownTable> tables = Caches.builder().weakKeys().build();

  /** By the format and options, which decide what a file is found to hold. */
  private final Cache<List<Object>, FileSchemas> readers =
      Caches.builder().maximumSize(MOST_READERS).build();

  public Columns(Warnings warnings) {
    this.warnings = warnings;
  }

  /** Whether a table's options and properties ask for its columns to follow its files. */
  public boolean evolve(CatalogTable table) {
    String choice = Scala.option(table.properties(), PROPERTY).orElse("").strip();
    if (choice.equalsIgnoreCase("evolve") || choice.equalsIgnoreCase("fixed")) {
      return choice.equalsIgnoreCase("evolve");
    }
    if (!choice.isEmpty()) {
      warnings.once(
          "Ignoring %s='%s' on %s: it must be fixed or evolve"
              .formatted(PROPERTY, choice, table.identifier()));
    }
    return Scala.flag(table.storage().properties(), "header")
        && Scala.flag(table.storage().properties(), "inferSchema");
  }

  public Evolution of(SparkSession session, HadoopFsRelation relation) {
    List<Object> key =
        List.of(
            relation.fileFormat().toString(),
            Scala.javaMap(relation.options()),
            session.sessionState().conf().caseSensitiveAnalysis());
    FileSchemas reader =
        Objects.requireNonNull(readers.get(key, unused -> new FileSchemas(warnings)));
    return new Evolution(session, relation, reader, tables);
  }
}
