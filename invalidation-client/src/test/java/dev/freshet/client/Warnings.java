package dev.freshet.client;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects the client's warnings during one test. */
public final class Warnings extends Handler implements BeforeEachCallback, AfterEachCallback {
  private static final Logger CLIENT = Logger.getLogger("dev.freshet.client");

  public final List<String> lines = new CopyOnWriteArrayList<>();

  /** What was logged at any level. */
  public final List<LogRecord> records = new CopyOnWriteArrayList<>();

  @Override
  public void beforeEach(ExtensionContext context) {
    CLIENT.addHandler(this);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    CLIENT.removeHandler(this);
  }

  @Override
  public void publish(LogRecord record) {
    records.add(record);
    if (record.getLevel().equals(Level.WARNING)) {
      lines.add(record.getMessage());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
