package dev.freshet.spark.formats;

import dev.freshet.client.protocol.Location;
import dev.freshet.spark.files.Inputs;
import dev.freshet.spark.relation.DataRelation;
import dev.freshet.spark.statement.Baseline;
import dev.freshet.spark.statement.Statement;
import java.util.List;

/** The inputs of a table whose version cannot be read. Any event under it counts as a change. */
record UnknownVersion(List<Location> roots, Baseline since) implements Inputs {
  static Inputs of(Statement statement, DataRelation relation) {
    List<Location> roots = statement.locate(relation.roots());
    roots.forEach(statement::coverage);
    return new UnknownVersion(roots, Baseline.now(statement.monitor()));
  }

  @Override
  public Inputs forRefill() {
    return this;
  }

  @Override
  public boolean mayShareWith(Inputs fresh) {
    return false;
  }

  @Override
  public int changesUpTo(Inputs fresh, Statement now) {
    return since.isBehind(now, roots) ? 1 : 0;
  }

  @Override
  public String unit() {
    return "table";
  }
}
