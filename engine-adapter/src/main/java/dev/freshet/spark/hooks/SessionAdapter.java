package dev.freshet.spark.hooks;

import dev.freshet.spark.cache.CacheLedger;
import dev.freshet.spark.formats.DeltaLogs;
import dev.freshet.spark.lookup.ApplicationState;
import dev.freshet.spark.lookup.Commands;
import dev.freshet.spark.lookup.Descriptions;
import dev.freshet.spark.lookup.Lookups;
import dev.freshet.spark.lookup.NewNodes;
import dev.freshet.spark.lookup.PlanIds;
import dev.freshet.spark.portable.PortableMode;
import dev.freshet.spark.settings.Mode;
import dev.freshet.spark.settings.Setting;
import dev.freshet.spark.statement.Statement;
import dev.freshet.spark.status.ShowFreshness;
import dev.freshet.spark.status.Usage;
import dev.freshet.spark.support.Warnings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ResetCommand;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.jspecify.annotations.Nullable;

/** Sends each of Spark's calls for one session to the code for the session's mode. */
final class SessionAdapter {
  /** What a session needs once the application has a Kafka server. */
  private record Parts(
      ApplicationState shared, Lookups lookups, PortableMode portable, ShowFreshness status) {}

  private final SparkSession session;
  private final Application application;
  private final Usage usage;
  private final PlanIds planIds;
  private volatile @Nullable Parts parts;

  SessionAdapter(SparkSession session, Application application) {
    this.session = session;
    this.application = application;
    this.usage = new Usage(session);
    this.planIds = new PlanIds(session);
  }

  Warnings warnings() {
    return application.warnings();
  }

  /** Before a statement or a table's name is parsed. */
  void beforeName() {
    reportMisspeltSettings();
    try {
      Parts own = parts().orElse(null);
      if (own == null) {
        return;
      }
      if (isIn(Mode.PORTABLE)) {
        own.portable().dropChangedTables();
        return;
      }
      own.portable().pause();
      if (isIn(Mode.REPAIR) && DeltaLogs.toleratesStaleness(session)) {
        own.shared().deltaLogs().catchUpChanged(new Statement(session, own.shared().monitor()));
      }
    } catch (Exception | LinkageError e) {
      // This statement may have nothing to do with the table that failed.
      warnings().once("Could not catch up on a table before parsing a statement", e);
    }
  }

  void parsed(LogicalPlan statement) {
    planIds.parsed(statement);
  }

  /** In each round of the analyser. */
  LogicalPlan duringResolution(LogicalPlan plan) {
    return guarded(plan, own -> usesLookups() ? own.lookups().defineNames(plan) : plan);
  }

  /** Once the analyser has resolved a statement, a view or a subquery. */
  LogicalPlan afterResolution(LogicalPlan plan) {
    if (plan instanceof LogicalRelation) {
      // A read by path is never parsed.
      reportMisspeltSettings();
    } else if (plan instanceof SetCommand set && set.kv().isDefined()) {
      Setting.misspeltAmong(List.of(set.kv().get()._1())).forEach(warnings()::once);
    }
    return guarded(
        plan,
        own -> {
          if (usesLookups()) {
            LogicalPlan result = own.lookups().lookUp(plan);
            usage.analysed(result);
            return isIn(Mode.REPAIR)
                ? new Descriptions(session, own.shared()).apply(result)
                : result;
          }
          List<LogicalPlan> nodes = NewNodes.in(plan);
          NewNodes.close(nodes);
          if (isIn(Mode.PORTABLE)) {
            own.portable().noteTables(plan, nodes, planIds);
          }
          return plan;
        });
  }

  /** For each action, just before Spark looks for cached data. */
  LogicalPlan beforeCacheLookup(LogicalPlan plan) {
    return guarded(
        plan,
        own -> {
          Commands.announce(plan, session, own.shared().monitor());
          if (Setting.ENABLED.in(session)) {
            usage.planned(plan);
          }
          if (isIn(Mode.PORTABLE)) {
            own.portable().beforeCacheLookup(plan);
          }
          // A DataFrame keeps its lookups when its session turns to another mode.
          return usesLookups() || own.lookups().hasWorkIn(plan)
              ? own.lookups().prepare(plan, usesLookups())
              : plan;
        });
  }

  /** In the optimiser. */
  LogicalPlan beforeRunning(LogicalPlan plan) {
    return guarded(
        plan,
        own -> {
          if (isIn(Mode.PORTABLE)) {
            own.portable().reportCachedData(plan);
          }
          if (usesLookups() || own.lookups().hasWorkIn(plan)) {
            own.lookups().beforeRunning(plan);
          }
          return plan;
        });
  }

  /** Answers SHOW FRESHNESS. An empty name asks about the whole session. */
  LogicalPlan showFreshness(List<String> name) {
    Parts own = parts().orElse(null);
    if (own == null) {
      return ShowFreshness.whenOff(session, usage, name, Setting.SERVERS.key() + " is not set");
    }
    return Setting.ENABLED.in(session)
        ? own.status().of(name, application.mode(session))
        : ShowFreshness.whenOff(
            session, usage, name, Setting.ENABLED.key() + " is false in this session");
  }

  /** Runs a hook, and gives way to portable mode if Spark's internals differ. */
  private LogicalPlan guarded(LogicalPlan plan, Function<Parts, LogicalPlan> hook) {
    // These must work under a wrong setting, because they are the way to mend it.
    boolean changesSettings = plan instanceof SetCommand || plan instanceof ResetCommand;
    Parts own = changesSettings ? null : parts().orElse(null);
    if (own == null) {
      return plan;
    }
    try {
      return hook.apply(own);
    } catch (LinkageError e) {
      boolean wasRepairing = isIn(Mode.REPAIR);
      application.fallBackToPortable(e);
      return wasRepairing ? own.portable().resolvedAgain(plan) : plan;
    }
  }

  private boolean usesLookups() {
    return application.internalsLink() && (isIn(Mode.REPAIR) || isIn(Mode.OBSERVE));
  }

  private boolean isIn(Mode mode) {
    return Setting.ENABLED.in(session) && application.mode(session) == mode;
  }

  private void reportMisspeltSettings() {
    Setting.misspeltIn(session).forEach(warnings()::once);
  }

  private Optional<Parts> parts() {
    if (parts == null) {
      application.state(session).ifPresent(this::build);
    }
    return Optional.ofNullable(parts);
  }

  private synchronized void build(ApplicationState shared) {
    if (parts == null) {
      CacheLedger ledger = application.ledgerOf(session);
      PortableMode portable = new PortableMode(session, shared.monitor());
      parts =
          new Parts(
              shared,
              new Lookups(session, shared, ledger, planIds),
              portable,
              new ShowFreshness(session, usage, shared, ledger, portable));
    }
  }
}
