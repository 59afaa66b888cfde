package dev.freshet.spark.shim;

import dev.freshet.spark.interop.Scala;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.Seq;
import scala.collection.immutable.Map;

/** Hides which {@code Seq} Spark passes. */
public abstract class CsvFormatBase extends CSVFileFormat {
  protected abstract Function1<PartitionedFile, Iterator<InternalRow>> reader(
      SparkSession session,
      StructType columns,
      StructType required,
      List<Filter> filters,
      Map<String, String> options,
      Configuration hadoop);

  @Override
  public final Function1<PartitionedFile, Iterator<InternalRow>> buildReader(
      SparkSession session,
      StructType columns,
      StructType partitionColumns,
      StructType required,
      Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    return reader(session, columns, required, Scala.list(filters), options, hadoop);
  }
}
