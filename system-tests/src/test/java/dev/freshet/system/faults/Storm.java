package dev.freshet.system.faults;

import dev.freshet.system.faults.Faults.Action;
import dev.freshet.system.faults.Faults.Injector;
import dev.freshet.system.faults.History.Fault;
import dev.freshet.system.faults.Traffic.Mishap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Traffic under faults. Faults of processes, of their surroundings and of events each come in a
 * shuffled round of their own, so that up to three overlap.
 */
final class Storm {
  /**
   * The storm lasts until it has had these many changes and faults, and every kind of fault.
   *
   * @param calm the pause after each fault of a round, in which drivers return to live
   */
  record Size(int changes, int faults, Duration calm, Duration limit) {
    static final Size SHORT = new Size(2_000, 0, Duration.ofSeconds(1), Duration.ofMinutes(6));
    static final Size LONG = new Size(100_000, 200, Duration.ofSeconds(6), Duration.ofHours(1));
  }

  private static final Duration WRITER_PAUSE = Duration.ofSeconds(1);
  private static final Duration READER_PAUSE = Duration.ofMillis(500);
  private static final Duration MISHAP_PAUSE = Duration.ofSeconds(2);
  private static final Duration PROGRESS_PAUSE = Duration.ofSeconds(30);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CompletionService<Void> loops = new ExecutorCompletionService<>(threads);
  private final CountDownLatch over = new CountDownLatch(1);
  private final Set<String> faultKinds = new HashSet<>();
  private final Traffic traffic;
  private final History history;
  private final Size size;
  private int running;

  Storm(Deployment deployment, Workload workload, List<Table> tables, Size size, Random seeds) {
    this.traffic = new Traffic(workload, deployment.drivers);
    this.history = workload.history;
    this.size = size;
    for (Table table : tables) {
      Random random = new Random(seeds.nextLong());
      Duration pause = table.kind() == Table.Kind.WIDE ? Duration.ZERO : WRITER_PAUSE;
      repeat(pause, () -> traffic.changeAndRead(table, random));
    }
    // These reads fall at any point of a change, so that they race with writes and repairs.
    Random reader = new Random(seeds.nextLong());
    repeat(READER_PAUSE, () -> traffic.read(tables.get(reader.nextInt(tables.size()))));

    injectInRounds(new Faults(deployment, new Random(seeds.nextLong())).ofProcesses(), seeds);
    injectInRounds(new Faults(deployment, new Random(seeds.nextLong())).ofSurroundings(), seeds);
    Arrays.stream(Mishap.values()).map(Mishap::faultKind).forEach(faultKinds::add);
    inRounds(List.of(Mishap.values()), size.calm().plus(MISHAP_PAUSE), seeds, traffic::arrange);
    repeat(PROGRESS_PAUSE, this::printProgress);
  }

  /** Waits for the end, with every fault healed and every event but the dropped ones delivered. */
  void sitOut() throws Exception {
    long deadline = System.nanoTime() + size.limit().toNanos();
    try {
      while (running > 0) {
        Future<Void> ended = loops.poll(1, TimeUnit.SECONDS);
        if (ended != null) {
          ended.get();
          running--;
        } else if (System.nanoTime() > deadline) {
          throw new AssertionError("The storm was not over within " + size.limit());
        } else if (hasHadEnough()) {
          over.countDown();
        }
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private boolean hasHadEnough() {
    return history.changes.size() >= size.changes()
        && history.faults.size() >= size.faults()
        && history.faults.stream().map(Fault::kind).toList().containsAll(faultKinds);
  }

  private void injectInRounds(List<Injector> injectors, Random seeds) {
    injectors.forEach(injector -> faultKinds.add(injector.kind()));
    inRounds(
        injectors,
        size.calm(),
        seeds,
        injector -> {
          long began = History.now();
          injector.action().run();
          history.faults.add(new Fault(injector.kind(), began, History.now()));
        });
  }

  private <T> void inRounds(List<T> items, Duration pause, Random seeds, Step<T> step) {
    Random random = new Random(seeds.nextLong());
    List<T> round = new ArrayList<>();
    repeat(
        pause,
        () -> {
          if (round.isEmpty()) {
            round.addAll(items);
            Collections.shuffle(round, random);
          }
          step.take(round.remove(0));
        });
  }

  private void repeat(Duration pause, Action action) {
    running++;
    loops.submit(
        () -> {
          while (!over.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
            action.run();
          }
          return null;
        });
  }

  private void printProgress() {
    System.out.printf(
        "So far: %,d changes, %,d reads, %,d faults%n",
        history.changes.size(), history.reads.size(), history.faults.size());
  }

  private interface Step<T> {
    void take(T item) throws Exception;
  }
}
