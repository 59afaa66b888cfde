package dev.freshet.spark.formats;

import dev.freshet.spark.files.Inputs;
import dev.freshet.spark.interop.Internals;
import dev.freshet.spark.statement.Statement;

/**
 * The inputs of a Delta table: the oldest version that a plan made from now on can read. Delta
 * reads its log for each query, so only cached data stays at a version.
 */
final class DeltaVersion implements Inputs {
  private final Object log;
  private final long version;

  /** A table that is created again starts from version 0, under another id. */
  private final Object tableId;

  DeltaVersion(Object log) {
    Object snapshot = Internals.call(log, "unsafeVolatileSnapshot");
    this.log = log;
    this.version = Internals.<Long>call(snapshot, "version");
    this.tableId = Internals.call(Internals.<Object>call(snapshot, "metadata"), "id");
  }

  @Override
  public Inputs forRefill() {
    return new DeltaVersion(log);
  }

  @Override
  public boolean mayShareWith(Inputs fresh) {
    return fresh instanceof DeltaVersion that
        && tableId.equals(that.tableId)
        && version == that.version;
  }

  @Override
  public int changesUpTo(Inputs fresh, Statement now) {
    return fresh instanceof DeltaVersion that && tableId.equals(that.tableId)
        ? (int) Math.abs(that.version - version)
        : 1;
  }

  @Override
  public String unit() {
    return "version";
  }
}
