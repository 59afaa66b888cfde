package dev.freshet.spark;

import dev.freshet.spark.hooks.Hooks;
import org.apache.spark.sql.SparkSessionExtensions;
import org.slf4j.LoggerFactory;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * The class to name in {@code spark.sql.extensions}. On Spark 3.5 it is compiled for Java 8, so
 * that it can say what is wrong on an older Java than the rest needs.
 */
public final class FreshetExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    try {
      Hooks.injectInto(extensions);
    } catch (UnsupportedClassVersionError e) {
      turnOff("it needs Java 17 or later, and this is Java " + System.getProperty("java.version"));
    } catch (LinkageError e) {
      turnOff("this jar was built for another Spark: " + e);
    }
    return BoxedUnit.UNIT;
  }

  private static void turnOff(String reason) {
    LoggerFactory.getLogger(FreshetExtensions.class)
        .warn("freshet: Freshet is off and Spark runs as usual, because {}", reason);
  }
}
