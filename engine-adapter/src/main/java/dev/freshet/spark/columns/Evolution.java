package dev.freshet.spark.columns;

import dev.freshet.spark.files.FileGroup;
import dev.freshet.spark.files.TableFiles;
import dev.freshet.spark.interop.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Brings what is known of a table's columns up to date, at the cost of the files that changed. */
final class Evolution {
  /** One version of a table, with the schemas of each {@link FileGroup} by its identity. */
  record KnownTable(
      FileSchemas reader,
      Object version,
      boolean settled,
      IdentityHashMap<Object, FoundSchemas> groups,
      Columns.Current current) {}

  private final SparkSession session;
  private final HadoopFsRelation relation;
  private final FileSchemas reader;
  private final HeaderRules rules;
  private final NewColumns newColumns;
  private final boolean hasHeaders;

  /** Files older than this tell nothing new, and are read as in stock Spark. */
  private final long createdAt;

  Evolution(
      SparkSession session,
      CatalogTable table,
      HadoopFsRelation relation,
      SchemaPolicy policy,
      FileSchemas reader) {
    this.session = session;
    this.relation = relation;
    this.reader = reader;
    this.rules = rulesOf(session, relation, policy == SchemaPolicy.EVOLVE);
    this.newColumns = new NewColumns(session, relation, rules);
    this.hasHeaders = Columns.hasHeaders(relation);
    this.createdAt = policy == SchemaPolicy.EVOLVE ? 0 : table.createTime();
  }

  static HeaderRules rulesOf(SparkSession session, HadoopFsRelation relation, boolean strict) {
    SQLConf conf = session.sessionState().conf();
    List<String> stored = new ArrayList<>(List.of(relation.dataSchema().fieldNames()));
    stored.remove(
        Scala.option(relation.options(), "columnNameOfCorruptRecord")
            .orElseGet(conf::columnNameOfCorruptRecord));
    // A name that the table has, but not as a column of its files, must not be added again.
    List<String> others = new ArrayList<>(List.of(relation.schema().fieldNames()));
    others.add(FileFormat.METADATA_NAME());
    others.removeAll(new HashSet<>(stored));
    return new HeaderRules(new ColumnNames(conf.caseSensitiveAnalysis()), stored, others, strict);
  }

  KnownTable update(@Nullable KnownTable earlier, TableFiles.Whole files) {
    // Spark keeps a table's index for a query that adds options, which may change what files hold.
    KnownTable last = earlier != null && earlier.reader().equals(reader) ? earlier : null;
    if (last != null && last.settled() && last.version().equals(files.version())) {
      return last;
    }
    List<FileGroup> groups = files.groups().get();
    // Without headers, files are inferred several at a time, whatever their partition.
    IdentityHashMap<Object, FoundSchemas> found =
        learn(
            groups,
            last != null && hasHeaders ? last.groups() : new IdentityHashMap<>(),
            newColumns::needsTypes);
    FoundSchemas all = FoundSchemas.sum(found.values());
    Predicate<List<String>> hasAnAddedColumn = newColumns.hasAnyAddedBy(all.kinds());
    if (hasHeaders && !all.isSettled(hasAnAddedColumn)) {
      // A name that one file adds counts in another, where it stood for a stored column till now.
      found = learn(groups, found, hasAnAddedColumn);
      all = FoundSchemas.sum(found.values());
    }
    List<FoundSchemas.Kind> kinds = all.kinds();
    Columns.Current current =
        new Columns.Current(
            newColumns.merge(kinds),
            hasHeaders
                ? new CsvByHeader(rules, createdAt, newColumns.timesAdded(kinds))
                : relation.fileFormat(),
            hasHeaders ? newColumns.notesOn(kinds) : List.of());
    return new KnownTable(reader, files.version(), all.isSettled(any -> false), found, current);
  }

  private IdentityHashMap<Object, FoundSchemas> learn(
      List<FileGroup> groups,
      IdentityHashMap<Object, FoundSchemas> known,
      Predicate<List<String>> test) {
    IdentityHashMap<List<String>, Boolean> verdicts = new IdentityHashMap<>();
    Predicate<List<String>> needsTypes = header -> verdicts.computeIfAbsent(header, test::test);
    IdentityHashMap<Object, FoundSchemas> found = new IdentityHashMap<>();
    IdentityHashMap<Object, List<FileStatus>> changed = new IdentityHashMap<>();
    for (FileGroup group : groups) {
      FoundSchemas schemas = known.get(group.identity());
      if (schemas != null && schemas.isSettled(needsTypes)) {
        found.put(group.identity(), schemas);
      } else {
        changed.put(group.identity(), group.files().get().filter(this::mayTellSomething).toList());
      }
    }
    List<FileStatus> files = changed.values().stream().flatMap(List::stream).toList();
    if (hasHeaders) {
      reader.readHeaders(session, relation, files, newColumns::logIfOdd);
      reader.readTypes(session, relation, files, needsTypes);
    } else {
      reader.readWithFormat(session, relation, files);
    }
    changed.forEach((identity, own) -> found.put(identity, reader.knownOf(own)));
    return found;
  }

  private boolean mayTellSomething(FileStatus file) {
    return file.getLen() > 0 && !SchemaPolicy.isOlder(file.getModificationTime(), createdAt);
  }
}
