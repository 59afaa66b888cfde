package dev.freshet.client.internal;

import static dev.freshet.client.Samples.LAKE;
import static dev.freshet.client.Samples.SALES;
import static dev.freshet.client.Samples.changed;
import static dev.freshet.client.Samples.created;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.Changes;
import dev.freshet.client.protocol.Location;
import dev.freshet.client.protocol.Message;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JournalTest {
  private static final int CAPACITY = 100;
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  private final FakeTicker ticker = new FakeTicker();
  private final TrieJournal journal = new TrieJournal(CAPACITY, ticker);

  @Test
  void changeDuringAListing_isReported() {
    long beforeListing = journal.stamp();
    journal.markFile(SALES.resolve("a.csv"));
    assertThat(journal.changesSince(SALES, beforeListing).files()).containsExactly("a.csv");
  }

  @Test
  void changeDuringARepair_needsAnother() {
    journal.markFile(SALES.resolve("a.csv"));
    journal.markFile(SALES.resolve("b.csv"));
    long beforeRepair = journal.stamp();
    journal.markFile(SALES.resolve("a.csv"));
    assertThat(journal.changesSince(SALES, beforeRepair).files()).containsExactly("a.csv");
  }

  @Test
  void failedRepairAndOtherReaders_consumeNothing() {
    long listed = journal.stamp();
    journal.markFile(SALES.resolve("a.csv"));
    Changes first = journal.changesSince(SALES, listed);
    assertThat(journal.changesSince(SALES, journal.stamp()).isEmpty()).isTrue();
    assertThat(journal.changesSince(SALES, listed))
        .isEqualTo(first)
        .isEqualTo(new Changes(Set.of("a.csv"), Set.of()));
  }

  @Test
  void changeEvictedBeforeAnyoneAsked_isStillReported() {
    long listed = journal.stamp();
    journal.markFile(SALES.resolve("a.csv"));
    flood(10 * CAPACITY);
    assertThat(journal.changesSince(SALES, listed).trees()).containsExactly("");
  }

  @Test
  void treeAboveTheRoot_isTheWholeRoot() {
    journal.markTree(LAKE);
    assertThat(journal.changesSince(SALES, 0)).isEqualTo(new Changes(Set.of(), Set.of("")));
  }

  @Test
  void rootThatIsOneFile() {
    journal.markFile(SALES);
    assertThat(journal.changesSince(SALES, 0).files()).containsExactly("");
  }

  @Test
  void overflowInOneDirectory_collapsesToIt() {
    journal.changesSince(SALES, 0);
    for (int i = 0; i < 3 * CAPACITY; i++) {
      journal.markFile(SALES.resolve("day=1/" + i));
    }
    assertThat(journal.changesSince(SALES, 0)).isEqualTo(new Changes(Set.of(), Set.of("day=1")));
  }

  @Test
  void millionEventsElsewhere_leaveAQuietRootValid() {
    journal.markFile(SALES.resolve("a.csv"));
    long listed = journal.stamp();
    journal.changesSince(SALES, listed);
    flood(1_000_000);
    assertThat(journal.changesSince(SALES, listed).isEmpty()).isTrue();
    assertThat(journal.size()).isLessThanOrEqualTo(CAPACITY);
  }

  @Test
  void floodIntoAFullJournal_marksDirectoriesAndEvictsNoKnownChange() {
    Location quiet = LAKE.resolve("quiet");
    for (int i = 0; i < CAPACITY; i++) {
      journal.markFile(SALES.resolve("day=1/old" + i));
    }
    journal.changesSince(quiet, 0);
    long listed = journal.stamp();
    journal.markFile(SALES.resolve("day=2/a.csv"));

    for (int i = 0; i < 10 * CAPACITY; i++) {
      journal.apply(changed(SALES, "day=1/" + i), ZERO, true);
      journal.apply(changed(LAKE, "beside" + i), ZERO, true);
    }

    assertThat(journal.changesSince(SALES, listed))
        .isEqualTo(new Changes(Set.of("day=2/a.csv"), Set.of("day=1")));
    assertThat(journal.changesSince(quiet, listed).isEmpty()).isTrue();
  }

  @Test
  void absurdlyDeepPath_marksAnAncestor() {
    TrieJournal roomy = new TrieJournal();
    Location deep = SALES.resolve("d/".repeat(100_000));
    roomy.markFile(deep);
    assertThat(roomy.size()).isLessThan(1_100);
    assertThat(roomy.changesSince(SALES, 0).trees())
        .singleElement()
        .matches(tree -> SALES.resolve(tree).covers(deep));
  }

  @Test
  void openFile_untilClosedOrOld() {
    for (String name : List.of("sales/a", "sales/day=1/b", "sales-eu/c", "sales0/d")) {
      journal.apply(created(LAKE, name, NOON), ZERO);
    }
    assertThat(journal.openFiles(SALES, ofMinutes(15))).containsOnly("a", "day=1/b");
    assertThat(journal.openFiles(SALES.resolve("a"), ofMinutes(15))).containsOnly("");

    journal.apply(changed(SALES, "a"), ZERO);
    ticker.advance(ofMinutes(14));
    assertThat(journal.openFiles(SALES, ofMinutes(15))).containsOnly("day=1/b");

    ticker.advance(ofMinutes(1));
    assertThat(journal.openFiles(SALES, ofMinutes(15))).isEmpty();
  }

  @Test
  void openFiles_keepTheNewest() {
    for (int i = 0; i < CAPACITY; i++) {
      journal.apply(created(SALES, "f" + i, NOON), ZERO);
    }
    assertThat(journal.openFiles(SALES, ofMinutes(15))).hasSize(CAPACITY / 4).contains("f99");
  }

  @Test
  void lastChange_countsEventsAboveAndBelowButNoDoubts() {
    journal.doubt(LAKE);
    journal.doubtEverything();
    assertThat(journal.lastChange(SALES)).isEmpty();

    journal.apply(created(SALES, "a", NOON), ZERO);
    journal.apply(created(LAKE, "other", NOON.plusSeconds(1)), ZERO);
    assertThat(journal.lastChange(SALES)).contains(NOON);

    Instant later = NOON.plusSeconds(2);
    journal.apply(new Message.Tree("lake", later, later, LAKE, List.of()), ZERO);
    assertThat(journal.lastChange(SALES)).contains(later);
  }

  private void flood(int events) {
    for (int i = 0; i < events; i++) {
      journal.markFile(LAKE.resolve("t" + i % 5_000 + "/" + i));
    }
  }
}
