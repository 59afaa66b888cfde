package dev.freshet.system.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.freshet.system.faults.Checker.Verdict;
import dev.freshet.system.faults.Checker.Violation;
import dev.freshet.system.faults.History.Change;
import dev.freshet.system.faults.History.Fault;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A run's figures, for people. */
final class Report {
  private Report() {}

  static String of(History history, Verdict verdict, long seed) {
    return """
        Seed        %d
        Changes     %,d, of which a read showed %,d
        Dropped     %,d of their events, of which a read past the maximum age showed %,d
        Reads       %,d by state %s
                    by kind of table %s
        Failed      %,d reads, as a new application's would
        Faults      %,d %s
        Violations  %,d %s
        """
        .formatted(
            seed,
            history.changes.size(),
            verdict.changesSeen().size(),
            dropped(history.changes),
            dropped(verdict.changesSeen()),
            history.reads.size(),
            tally(history.reads, read -> read.answer().state()),
            tally(history.reads, read -> read.table().kind()),
            verdict.excusedFailures(),
            history.faults.size(),
            tally(history.faults, Fault::kind),
            verdict.violations().size(),
            tally(verdict.violations(), Violation::kind));
  }

  static long dropped(Collection<Change> changes) {
    return changes.stream().filter(change -> change.acknowledged() == History.NEVER).count();
  }

  private static <T, K> Map<K, Long> tally(Collection<T> entries, Function<T, K> key) {
    return entries.stream().collect(groupingBy(key, TreeMap::new, counting()));
  }
}
