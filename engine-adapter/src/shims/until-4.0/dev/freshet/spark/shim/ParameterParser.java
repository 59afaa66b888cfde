package dev.freshet.spark.shim;

import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** Before Spark 4.1, parameters are bound after parsing. */
public abstract class ParameterParser extends DelegatingParser {
  ParameterParser(ParserInterface next) {
    super(next);
  }
}
