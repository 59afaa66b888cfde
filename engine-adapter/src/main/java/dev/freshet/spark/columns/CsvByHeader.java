package dev.freshet.spark.columns;

import dev.freshet.spark.shim.CsvFormatBase;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.runtime.AbstractFunction1;

/** CSV whose columns are found by each file's own header, where Spark goes by position. */
public final class CsvByHeader extends CsvFormatBase {

  @Override
  protected Function1<PartitionedFile, Iterator<InternalRow>> reader(
      SparkSession session,
      StructType columns,
      StructType required,
      List<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    CsvFiles files =
        new CsvFiles(
            session,
            options,
            HadoopSettings.broadcast(session, hadoop),
            List.of(columns.fieldNames()));
    return new Reader(files, columns, required, filters);
  }

  private static final class Reader
      extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>> implements Serializable {
    private static final long serialVersionUID = 1;

    private final CsvFiles files;
    private final StructType columns;
    private final StructType required;
    private final List<Filter> filters;

    Reader(CsvFiles files, StructType columns, StructType required, List<Filter> filters) {
      this.files = files;
      this.columns = columns;
      this.required = required;
      this.filters = filters;
    }

    @Override
    public Iterator<InternalRow> apply(PartitionedFile file) {
      CsvFiles.Opened opened = files.open(file, this::layout);
      StructType result = opened.layout().result();
      if (result.equals(required)) {
        return opened.rows();
      }
      List<String> requiredNames = List.of(required.fieldNames());
      StructField[] fields = result.fields();
      int[] target = Arrays.stream(fields).mapToInt(f -> requiredNames.indexOf(f.name())).toArray();
      Object[] absent = ResolveDefaultColumns.getExistenceDefaultValues(required);
      return opened
          .rows()
          .map(
              row -> {
                Object[] values = absent.clone();
                for (int i = 0; i < target.length; i++) {
                  values[target[i]] = row.isNullAt(i) ? null : row.get(i, fields[i].dataType());
                }
                return (InternalRow) new GenericInternalRow(values);
              });
    }

    private CsvFiles.Layout layout(List<String> header) {
      String corrupt = files.options().columnNameOfCorruptRecord();
      List<String> requiredNames = List.of(required.fieldNames());
      int[] positions = files.names().match(header, List.of(columns.fieldNames()));
      List<StructField> inFile = new ArrayList<>();
      List<StructField> result = new ArrayList<>();
      for (int position : positions) {
        String name = position < 0 ? corrupt : columns.fields()[position].name();
        if (name.equals(corrupt) || !requiredNames.contains(name)) {
          inFile.add(
              DataTypes.createStructField(" unread" + inFile.size(), DataTypes.StringType, true));
        } else {
          inFile.add(required.apply(name));
          result.add(required.apply(name));
        }
      }
      // Spark applies every filter again above the scan, so leaving some out is safe.
      List<String> present = result.stream().map(StructField::name).toList();
      List<Filter> usable =
          filters.stream().filter(f -> present.containsAll(List.of(f.references()))).toList();
      if (requiredNames.contains(corrupt)) {
        result.add(required.apply(corrupt));
      }
      return new CsvFiles.Layout(
          new StructType(inFile.toArray(StructField[]::new)),
          new StructType(result.toArray(StructField[]::new)),
          usable);
    }
  }
}
