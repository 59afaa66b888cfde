package dev.freshet.watcher.change;

import static dev.freshet.watcher.testing.Events.lake;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.watcher.change.DeltaLogFile.Kind;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest {
  private static final String V7 = "00000000000000000007";
  private static final Instant NOW = Instant.now();

  private final Changes changes = new Changes();

  @ParameterizedTest
  @CsvSource({"t/_delta_log/, t", "_delta_log/, ''", "_delta_log/t/_delta_log/, _delta_log/t"})
  void written_commit(String log, String table) {
    changes.written(lake(log + V7 + ".json"), NOW);

    assertThat(changes.commits()).containsExactly(new DeltaLogFile(lake(table), Kind.COMMIT, 7));
    assertThat(changes.files()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    V7 + ".checkpoint.parquet, CHECKPOINT",
    V7 + ".checkpoint.0000000001.0000000003.parquet, CHECKPOINT",
    V7 + ".checkpoint.6e0c1f7a-0b1d-4c53-8f55-2f7c0f0a9d11.json, CHECKPOINT",
    "_sidecars/6e0c1f7a.parquet, CHECKPOINT",
    "_last_checkpoint, CHECKPOINT",
    V7 + "." + V7 + ".compacted.json, COMPACTED_LOG",
    V7 + ".crc, CHECKSUM",
    "." + V7 + ".json.6e0c1f7a.tmp, OTHER",
    V7 + ".json.bak, OTHER",
    "99999999999999999999.json, OTHER",
    "7.json, OTHER"
  })
  void written_otherLogFileIsNoCommit(String name, Kind kind) {
    changes.written(lake("t/_delta_log/" + name), NOW);

    assertThat(changes.logFiles()).containsExactly(kind);
    assertThat(changes.files()).containsExactly(lake("t/_delta_log/" + name));
    assertThat(changes.commits()).isEmpty();
  }

  @Test
  void written_stagedCommitMayChangeTheWholeTable() {
    changes.written(lake("t/_delta_log/_staged_commits/" + V7 + ".6e0c1f7a.json"), NOW);

    assertThat(changes.logFiles()).containsExactly(Kind.STAGED_COMMIT);
    assertThat(changes.trees()).containsExactly(lake("t"));
    assertThat(changes.commits()).isEmpty();
  }

  @Test
  void deleted_commitIsCleanUp() {
    changes.deleted(lake("t/_delta_log/" + V7 + ".json"), NOW);

    assertThat(changes.logFiles()).containsExactly(Kind.CLEAN_UP);
    assertThat(changes.files()).containsExactly(lake("t/_delta_log/" + V7 + ".json"));
    assertThat(changes.commits()).isEmpty();
  }

  @Test
  void written_lookalikeDirectoryIsNoLog() {
    changes.written(lake("t/my_delta_log/" + V7 + ".json"), NOW);

    assertThat(changes.logFiles()).isEmpty();
    assertThat(changes.files()).hasSize(1);
  }

  @Test
  void written_overlongOrHalfAnEmojiWidens() {
    changes.written(lake("long/" + "x".repeat(1_000_000)), NOW);
    changes.written(lake("half/" + "💎".charAt(0) + ".csv"), NOW);

    assertThat(changes.trees()).containsExactly(lake("long"), lake("half"));
  }

  @Test
  void addAll_lateCloseOfAnEarlierWriteLeavesTheFileOpen() {
    Changes late = new Changes();
    changes.opened(lake("a"), NOW);
    late.written(lake("a"), NOW.minusSeconds(5));

    changes.addAll(late);

    assertThat(changes.isOpen(lake("a"))).isTrue();
    assertThat(changes.oldest()).isEqualTo(NOW.minusSeconds(5));
  }

  @Test
  void collapse_takesOnlyTheCrowdedDirectoryAndKeepsOpenFiles() {
    IntStream.rangeClosed(0, Changes.MAX_FILES_PER_DIRECTORY)
        .forEach(i -> changes.written(lake("busy/" + i), NOW));
    changes.opened(lake("busy/open"), NOW);
    changes.written(lake("quiet/a"), NOW);

    changes.collapseCrowdedDirectories();

    assertThat(changes.trees()).containsExactly(lake("busy"));
    assertThat(changes.files()).containsExactly(lake("busy/open"), lake("quiet/a"));
  }
}
