package dev.freshet.spark.testing;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One run of a batch job, in its own folder. $t is its source, and $lake the folder. */
public record Job(SparkSession session, Lake lake, Reading source) {
  /** Ways to read the files of $lake/data/day=1, each with a column named id. */
  public enum Reading {
    PATH(null),
    TABLE("(id INT) USING csv LOCATION '$lake/data/day=1'"),
    METASTORE_PARTITIONS("(id INT, day INT) USING csv PARTITIONED BY (day) LOCATION '$lake/data'");

    private final String definition;

    Reading(String definition) {
      this.definition = definition;
    }
  }

  public static final String LANDING = "data/day=1";

  /** Begins with the ids 1 and 2, each in a file of its own. */
  public static Job start(SparkSession session, Reading source) {
    Job job = new Job(session, Lake.in(Lake.WATCHED), source);
    job.land(1);
    job.land(2);
    if (source.definition != null) {
      job.sql("CREATE TABLE $t " + source.definition);
    }
    if (source == Reading.METASTORE_PARTITIONS) {
      job.sql("ALTER TABLE $t ADD PARTITION (day = 1)");
    }
    return job;
  }

  public Dataset<Row> sql(String text) {
    return session.sql(expand(text));
  }

  /** Fills in the names, with $source for something to select integer ids from. */
  public String expand(String text) {
    String path = "(SELECT int(_c0) AS id FROM csv.`$lake/" + LANDING + "`)";
    return text.replace("$source", source == Reading.PATH ? path : "$t")
        .replace("$lake", lake.url(""))
        .replace("$t", lake.folder());
  }

  public Dataset<Row> read() {
    return readIn(session);
  }

  private Dataset<Row> readIn(SparkSession reader) {
    return source == Reading.PATH
        ? reader.read().schema("id INT").csv(lake.url(LANDING))
        : reader.table(lake.folder()).select("id");
  }

  public void land(int id) {
    lake.put(LANDING + "/" + id + ".csv", "" + id);
  }

  /** Lands a file, which others then read. */
  public void landAndBeRead(int id) {
    land(id);
    beRead();
  }

  public void archive() {
    lake.files(LANDING).forEach(file -> lake.rename(file, "archive/" + file));
    beRead();
  }

  /**
   * Has this session and another look the source up, which must move nothing that the job holds.
   */
  public void beRead() {
    List.of(session, session.newSession()).forEach(each -> SparkCase.outcome(() -> readIn(each)));
  }

  /** Writes a DataFrame to a folder, and returns what the folder then holds. */
  public List<String> write(Dataset<Row> data, String folder) {
    data.write().mode("overwrite").csv(lake.url(folder));
    return contentsOf(folder);
  }

  /** The lines of a folder's data files, read without Spark. */
  public List<String> contentsOf(String folder) {
    return lake.files(folder).stream()
        .filter(file -> file.endsWith(".csv"))
        .flatMap(file -> new String(lake.read(file), StandardCharsets.UTF_8).lines())
        .sorted()
        .toList();
  }
}
