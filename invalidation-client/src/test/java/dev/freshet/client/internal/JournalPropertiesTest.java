package dev.freshet.client.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.client.Changes;
import dev.freshet.client.Samples;
import dev.freshet.client.protocol.Location;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Compares the journal with a plain list of every mark. */
class JournalPropertiesTest {
  enum Action {
    MARK_FILE,
    MARK_FILE_IN_A_FLOOD,
    MARK_TREE,
    ASK
  }

  record Step(Action action, Location location, int marksAgo) {}

  @Provide
  Arbitrary<List<Step>> histories() {
    Arbitrary<Location> locations =
        Arbitraries.of("a", "ab", "b")
            .list()
            .ofMaxSize(4)
            .map(segments -> Samples.LAKE.resolve(String.join("/", segments)));
    Arbitrary<Action> actions =
        Arbitraries.of(
            Action.MARK_FILE,
            Action.MARK_FILE_IN_A_FLOOD,
            Action.MARK_TREE,
            Action.ASK,
            Action.ASK);
    return Combinators.combine(actions, locations, Arbitraries.integers().between(0, 30))
        .as(Step::new)
        .list()
        .ofMinSize(40)
        .ofMaxSize(120);
  }

  @Property(seed = "1", tries = 200)
  void withRoom_reportsExactlyWhatChanged(@ForAll("histories") List<Step> history) {
    play(history, 10_000, (actual, exact) -> assertThat(actual).isEqualTo(exact));
  }

  @Property(seed = "2", tries = 400)
  void whenFull_reportsNoLess(
      @ForAll("histories") List<Step> history, @ForAll @IntRange(min = 1, max = 40) int capacity) {
    play(
        history,
        capacity,
        (actual, exact) -> {
          assertThat(exact.trees()).allMatch(tree -> within(actual.trees(), tree));
          assertThat(exact.files())
              .allMatch(file -> actual.files().contains(file) || within(actual.trees(), file));
        });
  }

  private static void play(List<Step> history, int capacity, BiConsumer<Changes, Changes> check) {
    TrieJournal journal = new TrieJournal(capacity, new FakeTicker());
    List<Step> marks = new ArrayList<>();
    List<Long> stamps = new ArrayList<>(List.of(journal.stamp()));
    for (Step step : history) {
      if (step.action == Action.ASK) {
        int from = Math.max(0, marks.size() - step.marksAgo);
        check.accept(
            journal.changesSince(step.location, stamps.get(from)),
            exactChanges(step.location, marks.subList(from, marks.size())));
      } else {
        if (step.action == Action.MARK_FILE) {
          journal.markFile(step.location);
        } else if (step.action == Action.MARK_FILE_IN_A_FLOOD) {
          journal.apply(Samples.changed(step.location, ""), Duration.ZERO, true);
        } else {
          journal.markTree(step.location);
        }
        marks.add(step);
        stamps.add(journal.stamp());
      }
      assertThat(journal.size()).isLessThanOrEqualTo(capacity);
    }
  }

  private static Changes exactChanges(Location root, List<Step> marks) {
    Set<String> files = new HashSet<>();
    Set<String> trees = new HashSet<>();
    for (Step mark : marks) {
      if (root.covers(mark.location)) {
        (mark.action == Action.MARK_TREE ? trees : files).add(root.relativize(mark.location));
      } else if (mark.action == Action.MARK_TREE && mark.location.covers(root)) {
        trees.add("");
      }
    }
    files.removeIf(file -> within(trees, file));
    for (String tree : Set.copyOf(trees)) {
      trees.removeIf(other -> !other.equals(tree) && within(Set.of(tree), other));
    }
    return new Changes(files, trees);
  }

  private static boolean within(Set<String> trees, String path) {
    return trees.stream().anyMatch(tree -> tree.isEmpty() || (path + "/").startsWith(tree + "/"));
  }
}
