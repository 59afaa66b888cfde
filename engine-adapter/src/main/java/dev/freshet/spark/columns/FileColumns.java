package dev.freshet.spark.columns;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a file, in its own order and spelling.
 *
 * @param types null if only the header has been read
 */
record FileColumns(List<String> names, @Nullable List<DataType> types) {
  static FileColumns of(StructType schema) {
    return new FileColumns(
        List.of(schema.fieldNames()),
        Arrays.stream(schema.fields()).map(StructField::dataType).toList());
  }

  DataType typeAt(int position) {
    return types == null ? DataTypes.NullType : types.get(position);
  }

  StructType schema() {
    return new StructType(
        IntStream.range(0, names.size())
            .mapToObj(i -> DataTypes.createStructField(names.get(i), typeAt(i), true))
            .toArray(StructField[]::new));
  }
}
