package dev.freshet.spark;

import dev.freshet.spark.hooks.Hooks;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The class to name in {@code spark.sql.extensions}. */
public final class FreshetExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Hooks.injectInto(extensions);
    return BoxedUnit.UNIT;
  }
}
