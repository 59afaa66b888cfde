package dev.freshet.spark.lookup;

import dev.freshet.spark.statement.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/** What one run of Spark's analyser has learnt so far, its views and subqueries included. */
final class Analysis {
  final Statement statement;

  /** How to read the tables whose columns follow their files. */
  final IdentityHashMap<HadoopFsRelation, FileFormat> formats = new IdentityHashMap<>();

  /** The tables that Spark is building again for Freshet. Spark 3 would lose a tag on an INSERT. */
  final Map<TableIdentifier, Definitions.Reload> reloads = new HashMap<>();

  /** The tables that observe mode has left under an old definition. */
  final Set<TableIdentifier> redefined = new HashSet<>();

  Analysis(Statement statement) {
    this.statement = statement;
  }

  /** Spark hands this object down to each view and subquery, and makes a new one for each run. */
  static Object identity() {
    return AnalysisContext.get().relationCache();
  }

  /** Whether the analyser is at the statement itself, and not at one of its views or subqueries. */
  static boolean isOutermost() {
    AnalysisContext context = AnalysisContext.get();
    return context.nestedViewDepth() == 0 && context.outerPlan().isEmpty();
  }
}
