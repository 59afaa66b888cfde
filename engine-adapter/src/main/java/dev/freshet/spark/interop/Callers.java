package dev.freshet.spark.interop;

import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Tells apart those of Spark's calls that reach an extension with the very same plan. */
public final class Callers {
  private Callers() {}

  /** Whether this thread is inside a method or a class of Spark SQL that has one of these names. */
  public static boolean include(String... names) {
    Set<String> wanted = Set.of(names);
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .filter(frame -> frame.getClassName().startsWith("org.apache.spark.sql."))
                    .anyMatch(
                        frame ->
                            wanted.contains(frame.getMethodName())
                                || wanted.contains(
                                    StringUtils.substringAfterLast(frame.getClassName(), '.'))));
  }
}
