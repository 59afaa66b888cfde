package dev.freshet.spark;

import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.rules.DescribeRule;
import dev.freshet.spark.rules.FreshetParser;
import dev.freshet.spark.rules.NormalizationRule;
import dev.freshet.spark.rules.RepairRule;
import dev.freshet.spark.rules.ResolutionRule;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The class to name in {@code spark.sql.extensions}. */
public final class FreshetExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlanNormalizationRule(NormalizationRule::new);
    extensions.injectResolutionRule(ResolutionRule::new);
    extensions.injectPostHocResolutionRule(DescribeRule::new);
    extensions.injectPreCBORule(RepairRule::new);
    extensions.injectParser(
        (session, next) -> {
          try {
            return FreshetParser.around(session, next);
          } catch (LinkageError e) {
            Warnings.once("This runtime's parser differs, so SHOW FRESHNESS is not available", e);
            return next;
          }
        });
    return BoxedUnit.UNIT;
  }
}
