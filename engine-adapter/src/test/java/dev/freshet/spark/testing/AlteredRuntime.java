package dev.freshet.spark.testing;

import dev.freshet.stack.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.commons.ClassRemapper;
import org.apache.xbean.asm9.commons.Remapper;

/**
 * A JVM in which rewritten copies of some classes stand ahead of the real ones, as on a vendor's.
 */
public final class AlteredRuntime {
  private final Path home;

  public AlteredRuntime(Path home) {
    this.home = home;
  }

  /** Gives a field or method another name throughout the jar of a class. */
  public AlteredRuntime rename(String className, String member) throws Exception {
    Remapper renaming =
        new Remapper() {
          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            return name.equals(member) ? name + "Altered" : name;
          }

          @Override
          public String mapFieldName(String owner, String name, String descriptor) {
            return mapMethodName(owner, name, descriptor);
          }
        };
    Class<?> type = Class.forName(className, false, getClass().getClassLoader());
    File location = new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile jar = new ZipFile(location)) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        byte[] bytes = jar.getInputStream(entry).readAllBytes();
        if (entry.getName().endsWith(".class")
            && new String(bytes, StandardCharsets.ISO_8859_1).contains(member)) {
          ClassWriter writer = new ClassWriter(0);
          new ClassReader(bytes).accept(new ClassRemapper(writer, renaming), 0);
          write(entry.getName(), writer.toByteArray());
        }
      }
    }
    return this;
  }

  public AlteredRuntime addClass(String className) throws IOException {
    String name = className.replace('.', '/');
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    write(name + ".class", writer.toByteArray());
    return this;
  }

  /** Makes a class too new for this Java, as the adapter's are for Java 8 and 11. */
  public AlteredRuntime makeTooNew(String className) throws IOException {
    byte[] bytes = bytesOf(className);
    bytes[7] = Byte.MAX_VALUE;
    write(className.replace('.', '/') + ".class", bytes);
    return this;
  }

  public static byte[] bytesOf(String className) throws IOException {
    String resource = "/" + className.replace('.', '/') + ".class";
    try (var bytes = AlteredRuntime.class.getResourceAsStream(resource)) {
      return bytes.readAllBytes();
    }
  }

  private void write(String name, byte[] bytes) throws IOException {
    Path file = home.resolve("classes").resolve(name);
    Files.createDirectories(file.getParent());
    Files.write(file, bytes);
  }

  /** Runs a main class to its end, and returns what it printed and logged. */
  public String run(Class<?> main, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    String classPath = System.getProperty("java.class.path");
    command.addAll(List.of("-cp", home.resolve("classes") + File.pathSeparator + classPath));
    command.add(main.getName());
    command.addAll(List.of(arguments));
    try (ChildProcess jvm =
        ChildProcess.start("spark", home, ChildProcess.java(command), Map.of())) {
      jvm.awaitSuccess();
      return jvm.output();
    }
  }
}
