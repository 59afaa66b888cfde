package dev.freshet.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.system.faults.Checker.Kind;
import dev.freshet.system.faults.Checker.Violation;
import dev.freshet.system.faults.Driver.Answer;
import dev.freshet.system.faults.History.Change;
import dev.freshet.system.faults.History.Fault;
import dev.freshet.system.faults.History.Read;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckerTest {
  private static final Table TABLE = new Table("t", Table.Kind.PLAIN);
  private static final Duration MAX_AGE = Duration.ofMillis(1);

  private final History history = new History();

  @BeforeEach
  void threeChangesOfWhichTheLastIsDropped() {
    history.changes.add(new Change(TABLE, 0, 1, 0, 10, 20));
    history.changes.add(new Change(TABLE, 0, 2, 100, 110, 120));
    history.changes.add(new Change(TABLE, 0, 3, 200, 210, History.NEVER));
    history.faults.add(new Fault("storage throttling", 300, 400));
    history.faults.add(new Fault("kill -9 of a watcher", 500, 600));
  }

  @ParameterizedTest
  @CsvSource({
    "115, 1,",
    "115, 2,",
    "125, 2,",
    "125, 1, MISSED_ACKNOWLEDGED_CHANGE",
    "125, 0, MISSED_ACKNOWLEDGED_CHANGE",
    "125, 3, NEVER_WRITTEN",
    "1205, 2,",
    "1215, 3,",
    "1215, 2, STALE_PAST_MAXIMUM_AGE",
  })
  void check_result(long began, int version, Kind expected) {
    assertThat(violations(began, new Answer(Map.of(0, version), "live", null)))
        .isEqualTo(expected == null ? List.of() : List.of(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          350 | Operation failed: "The server is busy.", 503, GET | true
          550 | Operation failed: "The server is busy.", 503, GET | false
          350 | java.lang.NullPointerException                    | false
          105 | Operation failed: "Condition not met", 412, GET   | true
          150 | Operation failed: "Condition not met", 412, GET   | false
          """)
  void check_failure_isExcusedOnlyWhileItsCauseLasts(long began, String error, boolean excused) {
    assertThat(violations(began, new Answer(Map.of(), "live", error)))
        .isEqualTo(excused ? List.of() : List.of(Kind.QUERY_FAILED));
  }

  private List<Kind> violations(long began, Answer answer) {
    history.reads.add(new Read("session", TABLE, began, began + 2, answer));
    return Checker.check(history, MAX_AGE).violations().stream().map(Violation::kind).toList();
  }
}
