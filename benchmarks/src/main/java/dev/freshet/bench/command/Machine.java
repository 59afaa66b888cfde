package dev.freshet.bench.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.freshet.bench.report.Environment;
import dev.freshet.stack.Checkout;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.util.Map;
import java.util.TreeMap;

/** Describes this machine, this JVM and the checkout. */
final class Machine {
  private static final String VERSION_PROPERTY = "bench.version.";
  private static final double GIGABYTE = 1 << 30;

  private Machine() {}

  static Environment describe() throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    String machine =
        "%d cores (%s, %s), %d GB, %s %s"
            .formatted(
                system.getAvailableProcessors(),
                system.getArch(),
                ask("LC_ALL=C lscpu | sed -n 's/^ *Model name: *//p'"),
                Math.round(system.getTotalMemorySize() / GIGABYTE),
                system.getName(),
                system.getVersion());
    String jvm =
        "%s %s, %d GB of heap, %s"
            .formatted(
                System.getProperty("java.vm.name"),
                Runtime.version(),
                Math.round(Runtime.getRuntime().maxMemory() / GIGABYTE),
                ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .map(MemoryManagerMXBean::getName)
                    .collect(joining(" and ")));
    Map<String, String> versions = new TreeMap<>();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith(VERSION_PROPERTY)) {
        versions.put(key.substring(VERSION_PROPERTY.length()), System.getProperty(key));
      }
    }
    return new Environment(machine, jvm, versions, ask("git describe --always --dirty"));
  }

  /** The first line that a shell command prints in the checkout. */
  private static String ask(String command) throws IOException {
    Process shell =
        new ProcessBuilder("sh", "-c", command)
            .directory(Checkout.resolve(".").toFile())
            .redirectError(Redirect.DISCARD)
            .start();
    return new String(shell.getInputStream().readAllBytes(), UTF_8)
        .lines()
        .findFirst()
        .orElse("unknown");
  }
}
