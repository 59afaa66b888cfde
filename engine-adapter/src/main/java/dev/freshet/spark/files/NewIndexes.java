package dev.freshet.spark.files;

import dev.freshet.spark.interop.Scala;
import dev.freshet.spark.relation.DataRelation;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.sources.DataSourceRegister;

/** Has Spark build the index that a new application would have for a relation. */
public final class NewIndexes {
  private NewIndexes() {}

  /**
   * Spark decides whether a stream's log or a listing names the files. Building the first kind
   * outright would create an empty log, which hides the directory's data from every application.
   */
  static FileIndex resolve(DataRelation relation) {
    HadoopFsRelation files = relation.files();
    String format =
        files.fileFormat() instanceof DataSourceRegister named
            ? named.shortName()
            : files.fileFormat().getClass().getName();
    Dataset<Row> read =
        files
            .sparkSession()
            .read()
            .format(format)
            .schema(files.schema())
            .options(Scala.javaMap(files.options()))
            .option("path", relation.roots().get(0).toString())
            .load();
    return ifItFits(relation, DataRelation.allIn(read.queryExecution().analyzed()).get(0).index());
  }

  /** A plan's partition columns are fixed, so it keeps its old index if the new one has others. */
  static FileIndex ifItFits(DataRelation relation, FileIndex index) {
    boolean fits =
        index.partitionSchema().size() == relation.files().partitionSchema().size()
            || index.inputFiles().length == 0;
    return fits ? index : relation.index();
  }

  static boolean readsStreamLogs(SparkSession session) {
    return !session.sessionState().conf().fileStreamSinkMetadataIgnored();
  }
}
