package dev.freshet.system.faults;

import dev.freshet.stack.ChildProcess;
import dev.freshet.stack.KafkaBroker;
import dev.freshet.stack.Watcher;
import dev.freshet.system.faults.Deployment.Replica;
import dev.freshet.system.faults.Link.Mode;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** The faults of processes and connections. Each is injected, lasts a while, and is healed. */
final class Faults {
  record Injector(String kind, Action action) {}

  @FunctionalInterface
  interface Action {
    void run() throws Exception;
  }

  // Some faults end before any timeout notices them, and some outlast every timeout.
  private static final int SHORTEST_MILLIS = 500;
  private static final int LONGEST_MILLIS = 5000;

  private final Deployment deployment;
  private final Brokers brokers;
  private final Random random;

  Faults(Deployment deployment, Random random) {
    this.deployment = deployment;
    this.brokers = deployment.brokers;
    this.random = random;
  }

  List<Injector> ofProcesses() {
    return List.of(
        new Injector("kill -9 of a watcher", () -> killWatchers(List.of(replica()))),
        new Injector("kill -9 of both watchers", () -> killWatchers(deployment.replicas)),
        new Injector("kill -9 of the leading broker", this::killLeader),
        new Injector("kill -9 of a following broker", () -> brokers.follower().restart()),
        new Injector("paused watcher", () -> pause(replica().watcher().process())),
        new Injector("paused leading broker", () -> pause(brokers.leader().process())),
        new Injector("paused driver", () -> pause(driver().process())));
  }

  List<Injector> ofSurroundings() {
    return List.of(
        new Injector("driver cut from Kafka", () -> impair(driver().kafka(), Mode.CUT)),
        new Injector("driver black-holed", () -> impair(driver().kafka(), Mode.BLACK_HOLE)),
        new Injector("driver slow to hear Kafka", () -> impair(driver().kafka(), Mode.SLOW)),
        new Injector("watcher cut from Kafka", () -> impair(replica().kafka(), Mode.CUT)),
        new Injector("watcher black-holed", () -> impair(replica().kafka(), Mode.BLACK_HOLE)),
        new Injector("storage errors", () -> impair(driver().storage(), Mode.STORAGE_ERRORS)),
        new Injector("storage throttling", () -> impair(driver().storage(), Mode.THROTTLED)),
        new Injector("watcher's clock skewed", () -> skew(replica().clock())),
        new Injector("driver's clock skewed", () -> skew(driver().clock())));
  }

  private void killWatchers(List<Replica> replicas) throws Exception {
    List<Watcher> watchers = replicas.stream().map(Replica::watcher).toList();
    watchers.forEach(watcher -> watcher.process().kill());
    for (Watcher watcher : watchers) {
      watcher.restart();
    }
  }

  private void killLeader() throws Exception {
    KafkaBroker leader = brokers.leader();
    leader.kill();
    brokers.awaitLeaderOtherThan(leader);
    leader.restart();
  }

  private void pause(ChildProcess process) throws Exception {
    process.signal("STOP");
    letItLast();
    process.signal("CONT");
  }

  private void impair(Link link, Mode mode) throws InterruptedException {
    link.set(mode);
    letItLast();
    link.set(Mode.OPEN);
  }

  private void skew(WallClock clock) throws Exception {
    clock.skew(Duration.ofHours(random.nextBoolean() ? 1 : -1));
    letItLast();
    clock.skew(Duration.ZERO);
  }

  private void letItLast() throws InterruptedException {
    Thread.sleep(random.nextInt(SHORTEST_MILLIS, LONGEST_MILLIS));
  }

  private Replica replica() {
    return deployment.replicas.get(random.nextInt(deployment.replicas.size()));
  }

  private Driver driver() {
    return deployment.drivers.get(random.nextInt(deployment.drivers.size()));
  }
}
