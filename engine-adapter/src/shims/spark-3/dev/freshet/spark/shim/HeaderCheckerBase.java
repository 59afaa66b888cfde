package dev.freshet.spark.shim;

import com.univocity.parsers.csv.CsvParser;
import org.apache.spark.sql.catalyst.csv.CSVHeaderChecker;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Hides which tokenizer type Spark passes. */
public abstract class HeaderCheckerBase extends CSVHeaderChecker {
  protected HeaderCheckerBase(CSVOptions options) {
    super(new StructType(), options, "", true);
  }

  protected abstract void onLines(Iterator<String> lines);

  protected abstract void onFirstRecord(String @Nullable [] record);

  @Override
  public final void checkHeaderColumnNames(Iterator<String> lines, CsvParser tokenizer) {
    onLines(lines);
  }

  @Override
  public final void checkHeaderColumnNames(CsvParser tokenizer) {
    onFirstRecord(tokenizer.parseNext());
  }
}
