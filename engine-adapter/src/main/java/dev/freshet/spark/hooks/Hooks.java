package dev.freshet.spark.hooks;

import dev.freshet.spark.settings.Setting;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** The five places where Spark calls Freshet, in the order in which a query passes them. */
public final class Hooks {
  private Hooks() {}

  public static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectParser(Hooks::parser);
    extensions.injectResolutionRule(
        session -> new FreshetRule(session, SessionAdapter::duringResolution));
    extensions.injectPostHocResolutionRule(
        session -> new FreshetRule(session, SessionAdapter::afterResolution));
    extensions.injectPlanNormalizationRule(
        session -> new FreshetRule(session, SessionAdapter::beforeCacheLookup));
    extensions.injectPreCBORule(session -> new FreshetRule(session, SessionAdapter::beforeRunning));
  }

  private static ParserInterface parser(SparkSession session, ParserInterface next) {
    SessionAdapter adapter = Application.adapterOf(session);
    try {
      // The first session has its settings by now. Spark would hide our error while it loads them.
      Setting.register();
      return FreshetParser.around(adapter, next);
    } catch (LinkageError e) {
      adapter.warnings().once("This runtime's parser differs, so SHOW FRESHNESS is missing", e);
      return next;
    }
  }
}
