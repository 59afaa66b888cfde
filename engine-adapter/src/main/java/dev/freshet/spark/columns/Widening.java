package dev.freshet.spark.columns;

import dev.freshet.spark.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.TypeCoercion;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;

/**
 * Merges what a file holds into a schema. Columns keep their order and comments, new ones are
 * appended, and a type only ever grows.
 *
 * @param ownDateFormat whether the table sets how dates or timestamps are spelt
 */
record Widening(ColumnNames names, Format format, boolean ownDateFormat) {

  private static final int DIGITS_OF_LONG = 19;

  enum Format {
    CSV,
    JSON,
    TYPED
  }

  StructType merge(StructType known, StructType found) {
    List<StructField> merged = new ArrayList<>(List.of(known.fields()));
    int[] positions = names.match(List.of(found.fieldNames()), List.of(known.fieldNames()));
    for (int i = 0; i < positions.length; i++) {
      StructField field = found.fields()[i];
      if (positions[i] < 0) {
        merged.add(DataTypes.createStructField(field.name(), field.dataType(), true));
      } else {
        StructField kept = merged.get(positions[i]);
        merged.set(positions[i], withType(kept, widen(kept.dataType(), field.dataType())));
      }
    }
    return new StructType(merged.toArray(StructField[]::new));
  }

  static StructField withType(StructField field, DataType type) {
    return new StructField(field.name(), type, field.nullable(), field.metadata());
  }

  private DataType widen(DataType known, DataType found) {
    if (known instanceof NullType) {
      return found;
    }
    if (known instanceof StructType outer && found instanceof StructType inner) {
      return merge(outer, inner);
    }
    if (known instanceof ArrayType outer && found instanceof ArrayType inner) {
      return DataTypes.createArrayType(widen(outer.elementType(), inner.elementType()), true);
    }
    if (known.equals(found) || found instanceof NullType || !mayWiden(known, found)) {
      return known;
    }
    boolean related =
        (known instanceof NumericType && found instanceof NumericType)
            || (known instanceof DatetimeType && found instanceof DatetimeType && !ownDateFormat);
    return related
        ? Scala.optional(TypeCoercion.findWiderTypeForTwo(known, found))
            .orElse(DataTypes.StringType)
        : DataTypes.StringType;
  }

  /** A type that inference never gives was declared, and inference cannot tell if a value fits. */
  private boolean mayWiden(DataType known, DataType found) {
    if (format == Format.TYPED) {
      return known instanceof NumericType && found instanceof NumericType;
    }
    if (known instanceof DecimalType decimal) {
      // Inference turns to decimals only past the range of a long.
      return decimal.scale() == 0 && decimal.precision() >= DIGITS_OF_LONG;
    }
    if (known instanceof DatetimeType) {
      // Inference takes a date spelt 20270101 for a number.
      return format == Format.CSV
          && !(known instanceof TimestampNTZType)
          && !(ownDateFormat && found instanceof NumericType);
    }
    return List.of(
            DataTypes.IntegerType, DataTypes.LongType, DataTypes.DoubleType, DataTypes.BooleanType)
        .contains(known);
  }
}
