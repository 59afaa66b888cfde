package dev.freshet.bench.run;

import dev.freshet.bench.report.Section;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of one suite: its size, its scratch directory, and where its results go. */
public final class Run {
  private final boolean quick;
  private final Path dir;
  private final Map<String, Section> sections = new LinkedHashMap<>();

  public Run(boolean quick, Path dir) {
    this.quick = quick;
    this.dir = dir;
  }

  public boolean quick() {
    return quick;
  }

  public <T> T pick(T ifQuick, T ifFull) {
    return quick ? ifQuick : ifFull;
  }

  /** A directory for data and logs, which is emptied before the suite runs. */
  public Path dir() {
    return dir;
  }

  /** The section with this id, which is added if it is new. */
  public Section section(String id, String title) {
    return sections.computeIfAbsent(id, unused -> new Section(id, title));
  }

  public List<Section> sections() {
    return List.copyOf(sections.values());
  }
}
