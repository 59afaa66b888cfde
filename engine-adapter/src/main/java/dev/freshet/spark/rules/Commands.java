package dev.freshet.spark.rules;

import dev.freshet.client.protocol.Location;
import dev.freshet.spark.driver.Driver;
import dev.freshet.spark.driver.OwnWrites;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.index.HiveFiles;
import dev.freshet.spark.scala.Plans;
import dev.freshet.spark.scala.Scala;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import scala.Some;

/** Finds what a command is about to change. Names and arguments are used, as classes vary. */
final class Commands {
  private static final Pattern WRITES_FILES =
      Pattern.compile(
          "InsertInto.*|SaveIntoDataSource.*|LoadData.*|TruncateTable.*|DropTable.*"
              + "|AlterTable(Rename|DropPartition).*");
  private static final Pattern CHANGES_CATALOG =
      Pattern.compile("(Alter|Drop|Repair|Rename|Replace)Table.*|Create.*Table.*|AddColumns");

  private final SparkSession session;
  private final Driver driver;
  private final Set<Location> locations = new HashSet<>();
  private final Set<TableIdentifier> tables = new HashSet<>();

  private Commands(SparkSession session, Driver driver) {
    this.session = session;
    this.driver = driver;
  }

  static void announce(LogicalPlan plan, SparkSession session, Driver driver) {
    Optional<Long> execution = OwnWrites.execution(session);
    if (execution.isEmpty()) {
      return;
    }
    Commands targets = new Commands(session, driver);
    for (Command command : Plans.find(plan, Command.class)) {
      try {
        targets.add((LogicalPlan) command);
      } catch (Exception e) {
        Warnings.once("Other sessions will see this write only when its events arrive", e);
      }
    }
    if (!targets.locations.isEmpty() || !targets.tables.isEmpty()) {
      driver.ownWrites().began(execution.get(), targets.locations, targets.tables);
    }
  }

  private void add(LogicalPlan command) throws Exception {
    boolean writes = WRITES_FILES.matcher(command.nodeName()).matches();
    boolean alters = CHANGES_CATALOG.matcher(command.nodeName()).matches();

    if (command instanceof SaveIntoDataSourceCommand save) {
      Scala.option(save.options(), "path").map(Path::new).ifPresent(this::addPath);
    }
    for (Object argument : Plans.arguments(command)) {
      Object value = argument instanceof Some<?> some ? some.get() : argument;
      if (writes) {
        addFiles(value);
      }
      if (alters) {
        addName(value);
      }
    }
  }

  /** A partition may lie outside the root. Asking is left to the tables whose root is in Azure. */
  private void addTable(CatalogTable table) {
    Optional<Path> root = Scala.optional(table.storage().locationUri()).map(Path::new);
    if (root.flatMap(driver::locate).isPresent()) {
      addPath(root.get());
      HiveFiles.directories(session, table).forEach(this::addPath);
    }
  }

  private void addFiles(Object target) throws Exception {
    SessionCatalog catalog = session.sessionState().catalog();
    if (target instanceof Path path) {
      addPath(path);
    } else if (target instanceof CatalogStorageFormat storage) {
      Scala.optional(storage.locationUri()).map(Path::new).ifPresent(this::addPath);
    } else if (target instanceof CatalogTable table) {
      addTable(table);
    } else if (target instanceof TableIdentifier name && catalog.tableExists(name)) {
      addFiles(catalog.getTableMetadata(name));
    }
  }

  private void addPath(Path path) {
    driver
        .locate(path)
        .filter(location -> location.parent().stream().noneMatch(this::isCovered))
        .ifPresent(locations::add);
  }

  private boolean isCovered(Location location) {
    return locations.contains(location) || location.parent().stream().anyMatch(this::isCovered);
  }

  private void addName(Object target) {
    if (target instanceof TableIdentifier name) {
      tables.add(name);
    } else if (target instanceof CatalogTable table) {
      tables.add(table.identifier());
    } else if (target instanceof ResolvedIdentifier resolved) {
      tables.add(new TableIdentifier(resolved.identifier().name()));
    } else if (target instanceof ResolvedTable resolved) {
      tables.add(new TableIdentifier(resolved.identifier().name()));
    }
  }
}
