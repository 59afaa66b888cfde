package dev.freshet.client.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.freshet.client.Warnings;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LogTest {
  @RegisterExtension final Warnings logged = new Warnings();
  private final Log log = new Log(Barrier.class);

  @Test
  void everyLevel_startsWithTheProjectsName() {
    log.info("caught up");
    log.warn("{} is {}", "lake", "silent");
    assertThat(logged.records)
        .extracting(LogRecord::getLevel, LogRecord::getMessage)
        .containsExactly(
            tuple(Level.INFO, "freshet: caught up"),
            tuple(Level.WARNING, "freshet: lake is silent"));
  }

  @Test
  void warn_keepsTheExceptionAndTheOwnersName() {
    Exception cause = new IllegalStateException();
    log.warn("a listener failed", cause);
    assertThat(logged.records)
        .extracting(LogRecord::getLoggerName, LogRecord::getMessage, LogRecord::getThrown)
        .containsExactly(
            tuple("dev.freshet.client.internal.Barrier", "freshet: a listener failed", cause));
  }
}
