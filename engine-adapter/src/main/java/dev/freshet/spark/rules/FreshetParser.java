package dev.freshet.spark.rules;

import dev.freshet.spark.driver.Driver;
import dev.freshet.spark.driver.Query;
import dev.freshet.spark.driver.Setting;
import dev.freshet.spark.driver.Warnings;
import dev.freshet.spark.index.DeltaLogs;
import dev.freshet.spark.scala.Scala;
import dev.freshet.spark.shim.ParserBase;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Adds SHOW FRESHNESS, and is the one hook that runs before Spark looks a table up. */
public final class FreshetParser extends ParserBase {
  private static final Pattern SHOW_FRESHNESS =
      Pattern.compile(
          "(?:\\s++|--[^\\n]*+|/\\*.*?\\*/){0,64}+SHOW\\s+FRESHNESS(?:\\s+FOR\\s+(.+?))?[\\s;]*",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final SparkSession session;

  private FreshetParser(SparkSession session, ParserInterface next) {
    super(next);
    this.session = session;
  }

  public static ParserInterface around(SparkSession session, ParserInterface next) {
    return new FreshetParser(session, next);
  }

  @Override
  protected Optional<LogicalPlan> statement(String sql) throws ParseException {
    beforeName();
    Matcher show = SHOW_FRESHNESS.matcher(sql);
    if (!show.matches()) {
      return Optional.empty();
    }
    ShowFreshness status = new ShowFreshness(session);
    return Optional.of(
        show.group(1) == null
            ? status.ofSession()
            : status.ofTable(Scala.list(next.parseMultipartIdentifier(show.group(1)))));
  }

  @Override
  protected void beforeName() {
    Optional<Driver> driver = Driver.of(session).filter(any -> Setting.ENABLED.in(session));
    if (driver.isEmpty()) {
      return;
    }
    try {
      Setting.Mode mode = driver.get().mode(session);
      if (mode == Setting.Mode.PORTABLE) {
        PortableMode.followDdl(session, driver.get());
      } else if (mode == Setting.Mode.REPAIR && DeltaLogs.toleratesStaleness(session)) {
        Reentry.once(() -> DeltaLogs.catchUpChanged(Query.analysing(session, driver.get())));
      }
    } catch (Exception | LinkageError e) {
      // This statement may have nothing to do with the table that failed.
      Warnings.once("Could not catch up on a table before parsing a statement", e);
    }
  }
}
