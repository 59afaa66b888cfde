package dev.freshet.system.faults;

import dev.freshet.system.faults.Driver.Session;
import dev.freshet.system.faults.History.Fault;
import dev.freshet.system.faults.Workload.Written;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps tables changing and sessions reading. A table's writer reads it straight after each
 * acknowledgement and changes it again only then, so that a later event cannot hide a missed one.
 */
final class Traffic {
  /** What can befall the events of one batch of changes. */
  enum Mishap {
    DUPLICATED,
    REORDERED,
    LATE,
    DROPPED,
    MISDATED;

    String faultKind() {
      return "events " + name().toLowerCase(Locale.ROOT);
    }
  }

  private static final int SESSIONS_PER_DRIVER = 4;
  private static final Duration LATENESS = Duration.ofSeconds(2);

  private final BlockingQueue<Session> idleSessions = new LinkedBlockingQueue<>();
  private final Queue<Mishap> mishaps = new ConcurrentLinkedQueue<>();
  private final Workload workload;

  Traffic(Workload workload, List<Driver> drivers) {
    this.workload = workload;
    for (int i = 1; i <= SESSIONS_PER_DRIVER; i++) {
      for (Driver driver : drivers) {
        idleSessions.add(driver.session("session-" + i));
      }
    }
  }

  /** Makes a mishap befall the next batch of whichever table. */
  void arrange(Mishap mishap) {
    mishaps.add(mishap);
  }

  /** Changes some of a table's files, delivers the events, and reads the table. */
  void changeAndRead(Table table, Random random) throws IOException, InterruptedException {
    Mishap mishap = mishaps.poll();
    long began = History.now();
    List<Written> batch = workload.write(table, someFiles(table, random));
    if (mishap == null) {
      workload.announce(batch);
    } else {
      suffer(mishap, table, batch, random);
      workload.history.faults.add(new Fault(mishap.faultKind(), began, History.now()));
    }
    read(table);
  }

  /** Reads a table in the session that has been idle longest. */
  void read(Table table) throws IOException, InterruptedException {
    Session session = idleSessions.take();
    try {
      workload.read(session, table);
    } finally {
      idleSessions.add(session);
    }
  }

  private void suffer(Mishap mishap, Table table, List<Written> batch, Random random)
      throws IOException, InterruptedException {
    switch (mishap) {
      case DUPLICATED -> {
        workload.announce(batch);
        read(table);
        workload.deliver(batch);
        workload.deliver(batch);
      }
      case REORDERED -> {
        List<Integer> sameFiles = batch.stream().map(written -> written.change().file()).toList();
        workload.announce(workload.write(table, sameFiles));
        read(table);
        workload.announce(batch);
      }
      case LATE -> {
        read(table);
        Thread.sleep(LATENESS.toMillis());
        workload.announce(batch);
      }
      case DROPPED -> {
        workload.drop(batch);
        read(table);
        Thread.sleep(Deployment.MAX_AGE.toMillis());
      }
      case MISDATED -> {
        Instant wrong = Instant.now().plus(Duration.ofDays(random.nextBoolean() ? 1 : -1));
        workload.announce(
            batch.stream()
                .map(each -> new Written(each.change(), each.event().at(wrong)))
                .toList());
      }
      default -> throw new AssertionError(mishap);
    }
  }

  /** Freshet repairs a few files and many files differently, so both are common. */
  private static List<Integer> someFiles(Table table, Random random) {
    List<Integer> files =
        IntStream.range(0, table.files()).boxed().collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(files, random);
    boolean few = table.kind() != Table.Kind.WIDE || random.nextInt(3) == 0;
    return few ? files.subList(0, 1 + random.nextInt(3)) : files;
  }
}
