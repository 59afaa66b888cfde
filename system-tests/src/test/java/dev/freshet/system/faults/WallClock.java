package dev.freshet.system.faults;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.scaffold.TypeValidation;

/** Sets the {@code java.time} clock of another JVM wrong, through an agent that watches a file. */
final class WallClock {
  private static final String SKEW_PROPERTY = "clock.skewSeconds";
  private static final String SKEWED_CLOCK = "skewed-clock.bytes";

  private final Path agentJar;
  private final Path skewFile;

  WallClock(Path dir) throws IOException {
    agentJar = Files.createDirectories(dir).resolve("clock-agent.jar");
    skewFile = dir.resolve("clock-skew");
    skew(Duration.ZERO);
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.putValue("Manifest-Version", "1.0");
    attributes.putValue("Premain-Class", Agent.class.getName());
    attributes.putValue("Can-Redefine-Classes", "true");
    attributes.putValue(
        "Class-Path", Agent.class.getProtectionDomain().getCodeSource().getLocation().toString());
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(agentJar), manifest)) {
      jar.putNextEntry(new JarEntry(SKEWED_CLOCK));
      jar.write(
          new ByteBuddy()
              .with(TypeValidation.DISABLED)
              .decorate(Clock.class)
              .visit(Advice.to(AddSkew.class).on(named("currentInstant")))
              .make()
              .getBytes());
    }
  }

  /** What the other JVM must be started with. */
  Map<String, String> environment() {
    return Map.of("JAVA_TOOL_OPTIONS", "\"-javaagent:" + agentJar + "=" + skewFile + "\"");
  }

  void skew(Duration skew) throws IOException {
    Path draft = Files.writeString(skewFile.resolveSibling("draft"), "" + skew.toSeconds());
    Files.move(draft, skewFile, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Inlined at the end of the method behind {@code Instant.now()} and {@code Clock.systemUTC()}.
   */
  static final class AddSkew {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) Instant now) {
      now = now.plusSeconds(Long.getLong(SKEW_PROPERTY, 0));
    }
  }

  /** Runs in the other JVM. */
  public static final class Agent extends TimerTask {
    private static final long POLL_MILLIS = 100;

    private final Path skewFile;

    private Agent(Path skewFile) {
      this.skewFile = skewFile;
    }

    public static void premain(String skewFile, Instrumentation instrumentation) throws Exception {
      byte[] clock = ClassLoader.getSystemResourceAsStream(SKEWED_CLOCK).readAllBytes();
      instrumentation.redefineClasses(new ClassDefinition(Clock.class, clock));
      new Timer("clock-skew", true).schedule(new Agent(Path.of(skewFile)), 0, POLL_MILLIS);
    }

    @Override
    public void run() {
      try {
        System.setProperty(SKEW_PROPERTY, Files.readString(skewFile));
      } catch (IOException e) {
        throw new IllegalStateException("The clock can no longer be skewed", e);
      }
    }
  }
}
