package dev.freshet.spark.columns;

import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.support.Warnings;
import java.util.Locale;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** How a table's columns follow its files. */
public enum SchemaPolicy {
  /** As in stock Spark. */
  FIXED,
  /** Stored columns stay as they are, and newer files can add others. */
  ADD,
  /** Every file is read strictly by name, and types widen, as if the table were created again. */
  EVOLVE;

  private static final String PROPERTY = "freshet.schema";

  public static SchemaPolicy of(CatalogTable table, Warnings warnings) {
    String choice = Scala.option(table.properties(), PROPERTY).orElse("").strip();
    if (choice.equalsIgnoreCase("evolve") || choice.equalsIgnoreCase("fixed")) {
      return choice.equalsIgnoreCase("evolve") ? EVOLVE : FIXED;
    }
    if (!choice.isEmpty()) {
      warnings.once(
          "Keeping the stored columns of %s: its %s is '%s', and must be fixed or evolve"
              .formatted(table.identifier(), PROPERTY, choice));
      return FIXED;
    }
    var options = table.storage().properties();
    String provider = Scala.optional(table.provider()).orElse("").toLowerCase(Locale.ROOT);
    if (provider.contains("parquet") || provider.contains("orc")) {
      return Scala.flag(options, "mergeSchema") ? ADD : FIXED;
    }
    // With enforceSchema=false, the user has asked Spark to refuse any other header.
    boolean inferred =
        provider.contains("csv")
            && Scala.flag(options, "header")
            && Scala.flag(options, "inferSchema")
            && Scala.option(options, "enforceSchema").map(Boolean::parseBoolean).orElse(true);
    return inferred ? ADD : FIXED;
  }

  /** Whether a file was surely there before its table. Azure's times have whole seconds. */
  static boolean isOlder(long modifiedAt, long createdAt) {
    return modifiedAt + (modifiedAt % 1_000 == 0 ? 1_000 : 1) <= createdAt;
  }
}
