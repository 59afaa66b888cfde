package dev.freshet.spark.rules;

import dev.freshet.client.Coverage;
import dev.freshet.client.protocol.Location;
import dev.freshet.spark.driver.Activity;
import dev.freshet.spark.driver.Driver;
import dev.freshet.spark.driver.Query;
import dev.freshet.spark.driver.Setting;
import dev.freshet.spark.driver.Source;
import dev.freshet.spark.driver.Source.Handling;
import dev.freshet.spark.index.Leaf;
import dev.freshet.spark.scala.Scala;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Answers SHOW FRESHNESS. It lists only what this session has read or can resolve now, so it tells
 * nobody of a table that they could not find themselves.
 */
record ShowFreshness(SparkSession session) {
  private static final StructType COLUMNS =
      new StructType()
          .add("table", DataTypes.StringType)
          .add("location", DataTypes.StringType)
          .add("state", DataTypes.StringType)
          .add("reason", DataTypes.StringType)
          .add("last_change", DataTypes.TimestampType)
          .add("last_refresh", DataTypes.TimestampType)
          .add("storage_calls", DataTypes.LongType)
          .add("stale_queries", DataTypes.LongType);

  LogicalPlan ofSession() {
    return rows(Driver.of(session).map(driver -> driver.usage().readBy(session)).orElse(Set.of()));
  }

  LogicalPlan ofTable(List<String> name) {
    return rows(Leaf.allIn(Relations.resolve(session, name)).stream().map(Leaf::source).toList());
  }

  private LogicalPlan rows(Collection<Source> sources) {
    Optional<Query> query = Driver.of(session).map(driver -> Query.analysing(session, driver));
    List<Row> rows =
        sources.stream()
            .distinct()
            .map(source -> row(query, source))
            .sorted(Comparator.comparing(row -> row.get(0) + " " + row.get(1)))
            .toList();
    return LocalRelation.fromExternalRows(
        Scala.<Attribute>seq(Scala.list(DataTypeUtils.toAttributes(COLUMNS))),
        Scala.<Row>seq(rows));
  }

  private Row row(Optional<Query> running, Source source) {
    if (running.isEmpty()) {
      return idle(source, "off", "spark.freshet.bootstrap.servers is not set");
    }
    if (!Setting.ENABLED.in(session)) {
      return idle(source, "off", "spark.freshet.enabled is false in this session");
    }
    if (source.handling() == Handling.NOT_COVERED) {
      return idle(source, "not covered", source.handling().note());
    }
    Query query = running.get();
    Driver driver = query.driver();
    Location location = source.root().flatMap(driver::locate).orElse(null);
    if (location == null) {
      return idle(source, "unwatched", "not in Azure storage, nor under spark.freshet.aliases");
    }
    Coverage coverage = query.coverage(location);
    Activity activity = driver.usage().at(location);
    Setting.Mode mode = driver.mode(session);
    String reason =
        Stream.of(
                coverage.reason(),
                coverage.state() == Coverage.State.LIVE
                        && !coverage.verified()
                        && !coverage.reason().contains("unverified")
                    ? "delivery is unverified"
                    : "",
                source.handling().note(),
                mode == Setting.Mode.REPAIR ? "" : lowerCase(mode) + " mode")
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    return RowFactory.create(
        source.name().map(TableIdentifier::unquotedString).orElse(null),
        source.root().map(Path::toString).orElse(null),
        lowerCase(coverage.state()),
        reason,
        driver.client().journal().lastChange(location).orElse(null),
        activity.lastRefresh(),
        activity.storageCalls(),
        activity.staleReads());
  }

  private static Row idle(Source source, String state, String reason) {
    return RowFactory.create(
        source.name().map(TableIdentifier::unquotedString).orElse(null),
        source.root().map(Path::toString).orElse(null),
        state,
        reason,
        null,
        null,
        0L,
        0L);
  }

  private static String lowerCase(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
