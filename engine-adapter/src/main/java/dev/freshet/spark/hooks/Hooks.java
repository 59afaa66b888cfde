package dev.freshet.spark.hooks;

import dev.freshet.spark.interop.Internals;
import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.settings.Setting;
import dev.freshet.spark.support.Features;
import dev.freshet.spark.support.Log;
import java.util.Collections;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import scala.collection.mutable.Buffer;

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
    goFirst(extensions, "resolutionRuleBuilders");
    goFirst(extensions, "postHocResolutionRuleBuilders");
  }

  /**
   * Moves the rule that was added last ahead of other extensions' rules. Delta's bind a MERGE to
   * its source's columns, and then hide that source inside a command.
   */
  private static void goFirst(SparkSessionExtensions extensions, String rules) {
    try {
      Collections.rotate(
          Scala.view(
              Internals.<Buffer<Object>>field(extensions, SparkSessionExtensions.class, rules)),
          1);
    } catch (LinkageError e) {
      Log.warn("Name Freshet first in spark.sql.extensions, as it cannot move its rules: " + e);
    }
  }

  private static ParserInterface parser(SparkSession session, ParserInterface next) {
    SessionAdapter adapter = Application.adapterOf(session);
    Features features = adapter.features();
    // The first session has its settings by now. Spark would hide our error while it loads them.
    features.run(Features.Feature.SETTING_CHECKS, Setting::register);
    return features.use(
        Features.Feature.PARSER, () -> FreshetParser.around(adapter, next), () -> next);
  }
}
