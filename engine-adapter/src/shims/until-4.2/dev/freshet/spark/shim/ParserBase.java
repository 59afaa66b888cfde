package dev.freshet.spark.shim;

import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** Before Spark 4.3, the parser has no further methods. */
public abstract class ParserBase extends ParameterParser {
  protected ParserBase(ParserInterface next) {
    super(next);
  }
}
