package dev.freshet.spark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spark.testing.Engine;
import dev.freshet.spark.testing.Lake;
import dev.freshet.spark.testing.SparkCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random batch programs, each run with Freshet and in an application without the extension, over
 * two copies of the same files. A program looks one table up, and then holds, derives, caches and
 * writes DataFrames while files change. Every action must give stock Spark's rows or its error.
 * Lookups in between must give what a new application sees. For a longer run, set the same
 * properties as for {@link DifferentialIT}.
 */
@Tag("delta")
class ProgramsIT extends SparkCase {
  private static final int STEPS = Integer.getInteger("differential.steps", 150);
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int FIRST_PROGRAM = Integer.getInteger("differential.firstProgram", 0);
  private static final int STEPS_PER_PROGRAM = 25;

  private final List<String> log = new ArrayList<>();
  private final Map<String, Integer> tally = new TreeMap<>();
  private SparkSession without;
  private SparkSession outside;
  private SparkSession neighbour;
  private Random random;
  private Program ours;
  private Program theirs;

  @Override
  protected Map<String, String> application() {
    Map<String, String> settings = new HashMap<>(WithDeltaIT.SETTINGS);
    settings.putAll(WithHiveIT.settings("programs"));
    return settings;
  }

  @Test
  @Timeout(value = 6, unit = TimeUnit.HOURS)
  void heldDataFramesAgreeWithStockAndLookupsWithANewApplication() {
    without = Engine.separateStock(spark);
    outside = Engine.separateStock(spark);
    neighbour = newSession();
    Program.Shape[] shapes = Program.Shape.values();
    for (int number = FIRST_PROGRAM;
        number < Math.max(shapes.length, STEPS / STEPS_PER_PROGRAM);
        number++) {
      random = new Random(new SplittableRandom(SEED * 1_000_003 + number).nextLong());
      log.clear();
      try {
        run(shapes[number % shapes.length]);
      } catch (Exception | AssertionError e) {
        throw new AssertionError(
            "Seed %d, program %d:%n%s".formatted(SEED, number, String.join("\n", log)), e);
      }
    }
    System.out.println("No difference in " + tally);
    assertThat(tally).containsKeys("actions behind storage", "lookups");
  }

  private void run(Program.Shape shape) {
    String container = random.nextInt(4) == 0 ? Lake.FLAKY : Lake.WATCHED;
    ours = new Program(shape, spark, outside, Lake.in(container));
    theirs = new Program(shape, without, outside, Lake.in(Lake.UNWATCHED));
    int opening = random.nextInt(4);
    log.add(shape + " in " + container + ", opening " + opening);
    checkLookup(spark);
    change();
    inBoth("open", program -> program.open(opening));
    for (int step = 0; step < STEPS_PER_PROGRAM; step++) {
      step();
      tally.merge("steps", 1, Integer::sum);
    }
    clearCaches();
  }

  private void clearCaches() {
    List.of(spark, without).forEach(session -> session.catalog().clearCache());
  }

  private void step() {
    int choice = random.nextInt(100);
    int frame = random.nextInt(ours.frames());
    int other = random.nextInt(ours.frames());
    int kind = random.nextInt(4);
    if (choice < 22) {
      change();
    } else if (choice < 42) {
      checkLookup(random.nextBoolean() ? spark : neighbour);
    } else if (choice < 66) {
      inBoth("act " + kind + " on " + frame, program -> program.act(frame, kind));
      boolean behind = !ours.act(0, 0).equals(outcome(() -> ours.lookUpAnew()));
      theirs.act(0, 0);
      tally.merge(
          behind ? "actions behind storage" : "actions level with storage", 1, Integer::sum);
    } else if (choice < 76) {
      inBoth(
          "derive %d from %d, %d".formatted(kind, frame, other),
          program -> program.derive(frame, other, kind));
    } else if (choice < 90) {
      inBoth(
          (kind > 0 ? "cache " : "unpersist ") + frame, program -> program.cache(frame, kind > 0));
    } else if (choice < 97) {
      int id = id();
      inBoth(kind < 2 ? "insert " + id : "refresh", program -> program.move(kind < 2, id));
    } else {
      Engine.topic().setHealthy(Lake.FLAKY, kind < 2);
    }
  }

  private void change() {
    int kind = random.nextInt(6);
    int file = random.nextInt(4);
    int[] ids = IntStream.generate(this::id).limit(1 + random.nextInt(4)).toArray();
    log.add("change %d of file %d to %s".formatted(kind, file, Arrays.toString(ids)));
    List.of(ours, theirs).forEach(program -> program.change(kind, file, ids));
  }

  private int id() {
    return 10 + random.nextInt(90);
  }

  private void checkLookup(SparkSession session) {
    log.add("look up in " + (session == spark ? "the same session" : "another session"));
    assertThat(rows(ours.lookUp(session))).isEqualTo(rows(ours.lookUpAnew()));
    tally.merge("lookups", 1, Integer::sum);
  }

  private void inBoth(String what, Function<Program, Object> step) {
    log.add(what);
    Object expected = step.apply(theirs);
    assertThat(step.apply(ours)).isEqualTo(expected);
    if (String.valueOf(expected).contains("Exception")) {
      tally.merge("errors", 1, Integer::sum);
      // Which blocks a failed job leaves in the cache depends on how its tasks raced.
      clearCaches();
    }
  }
}
