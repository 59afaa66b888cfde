package dev.freshet.spark.it;

import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.SparkCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One side of {@link ProgramsIT}: a table, and the DataFrames that a program holds of it. */
final class Program {
  enum Shape {
    PATH(null),
    TABLE("(id INT) USING csv"),
    METASTORE_PARTITIONS("(id INT, day INT) USING csv PARTITIONED BY (day)"),
    HIVE("(id INT) STORED AS textfile"),
    PARTITIONED_PATH(null),
    VIEW("(id INT) USING csv"),
    DELTA("(id INT) USING delta"),
    PARTITIONED_HIVE("(id INT) PARTITIONED BY (day INT) STORED AS textfile");

    private final String definition;

    Shape(String definition) {
      this.definition = definition;
    }

    boolean isPartitioned() {
      return name().contains("PARTITION");
    }
  }

  private final Shape shape;
  private final SparkSession session;
  private final SparkSession outside;
  private final Lake lake;
  private final String table;
  private final List<Dataset<Row>> frames = new ArrayList<>();
  private int outputs;

  /** The outside application shares the metastore, changes Delta tables, and caches nothing. */
  Program(Shape shape, SparkSession session, SparkSession outside, Lake lake) {
    this.shape = shape;
    this.session = session;
    this.outside = outside;
    this.lake = lake;
    this.table = lake.folder();
    if (shape != Shape.DELTA) {
      IntStream.range(0, 2).forEach(file -> change(0, file, new int[] {file}));
    }
    if (shape.definition != null) {
      outside.sql("CREATE TABLE %s %s LOCATION '%s'".formatted(table, shape.definition, root()));
    }
    if (shape.definition != null && shape.isPartitioned()) {
      outside.sql("ALTER TABLE %s ADD PARTITION (day = 0) PARTITION (day = 1)".formatted(table));
    }
    if (shape == Shape.VIEW) {
      outside.sql("CREATE VIEW %s AS SELECT id FROM %s WHERE id > 0".formatted(name(), table));
    }
  }

  private String root() {
    return lake.url("data");
  }

  private String name() {
    return shape == Shape.VIEW ? table + "_view" : table;
  }

  Dataset<Row> lookUp(SparkSession reader) {
    return shape.definition == null
        ? reader.read().schema("id INT").csv(root()).select("id")
        : shape.isPartitioned() ? reader.table(name()).select("id") : reader.table(name());
  }

  Dataset<Row> lookUpAnew() {
    outside.sessionState().catalog().invalidateAllCachedTables();
    return lookUp(outside);
  }

  /** Makes the program's one lookup: plainly, of a cached table, or as a cached selection. */
  Object open(int opening) {
    boolean named = shape.definition != null;
    if (opening == 0 && named) {
      session.sql("CACHE TABLE " + name());
    }
    if (opening == 1 && named) {
      session.sql("CACHE TABLE %s_batch AS SELECT id FROM %s".formatted(table, name()));
      frames.add(session.table(table + "_batch"));
    } else {
      frames.add(lookUp(session));
    }
    return readDeferred();
  }

  /**
   * Spark lists metastore partitions and fills a cache at their first read. Only Freshet's side has
   * other lookups that could make that read, so both sides make it at once.
   */
  private Object readDeferred() {
    boolean cached = frames.get(0).storageLevel().useMemory();
    return cached || shape == Shape.METASTORE_PARTITIONS ? act(0, 0) : "";
  }

  int frames() {
    return frames.size();
  }

  List<String> act(int frame, int kind) {
    Dataset<Row> data = frames.get(frame);
    return SparkCase.outcome(
        () ->
            switch (kind) {
              case 0 -> data;
              case 1 -> data.selectExpr("count(id)", "max(id)");
              case 2 -> {
                data.createOrReplaceTempView(table + "_held");
                yield session.sql("SELECT id FROM %s_held WHERE id > 30".formatted(table));
              }
              default -> {
                String target = lake.url("out" + outputs++);
                data.write().csv(target);
                yield outside.read().schema("id INT").csv(target);
              }
            });
  }

  Object derive(int frame, int other, int kind) {
    Dataset<Row> one = frames.get(frame);
    frames.add(
        switch (kind) {
          case 0 -> one.where("id % 2 = 0");
          case 1 -> one.union(frames.get(other));
          case 2 -> one.join(frames.get(other).where("id > 50"), "id", "left_anti");
          default -> one.distinct();
        });
    return frames.size();
  }

  Object cache(int frame, boolean on) {
    Dataset<Row> data = frames.get(frame);
    return List.of(
        (on ? data.cache() : data.unpersist(true)).storageLevel().useMemory(), readDeferred());
  }

  /** Spark's own reasons to move a DataFrame. */
  Object move(boolean insert, int id) {
    if (shape.definition == null) {
      if (insert) {
        DataFrameWriter<Row> writer =
            session.sql("SELECT " + id + (shape.isPartitioned() ? ", 0 AS day" : "")).write();
        (shape.isPartitioned() ? writer.partitionBy("day") : writer).mode("append").csv(root());
      } else {
        session.catalog().refreshByPath(root());
      }
    } else if (insert) {
      String partition = shape.isPartitioned() ? "PARTITION (day = 0)" : "";
      session.sql("INSERT INTO %s %s VALUES (%d)".formatted(table, partition, id));
    } else {
      session.sql("REFRESH TABLE " + table);
    }
    return readDeferred();
  }

  /** A change by a writer outside both applications. */
  void change(int kind, int file, int[] ids) {
    String[] lines = Arrays.stream(ids).mapToObj(String::valueOf).toArray(String[]::new);
    String path = "data/" + (shape.isPartitioned() ? "day=" + file % 2 + "/" : "") + file + ".csv";
    if (shape == Shape.DELTA) {
      outside.sql(
          "INSERT %s %s VALUES (%s)"
              .formatted(kind < 4 ? "INTO" : "OVERWRITE", table, String.join("), (", lines)));
    } else if (kind < 4) {
      lake.put(path, lines);
    } else if (kind == 4) {
      lake.delete(path);
    } else {
      lake.files("data").forEach(each -> lake.rename(each, "archive/" + each));
    }
  }
}
