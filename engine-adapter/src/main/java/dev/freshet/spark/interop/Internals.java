package dev.freshet.spark.interop;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableSupplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import scala.Option;
import scala.Product;

/**
 * Reaches members that Spark keeps private, and Delta, which may be absent. A missing member is a
 * {@link LinkageError} like any other mismatch.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
public final class Internals {
  private Internals() {}

  public static <T> T field(Object target, Class<?> owner, String name) {
    return (T) invoke(() -> FieldUtils.readField(owner.getDeclaredField(name), target, true));
  }

  /** Throws unless the class declares a field or method of this name. */
  public static void require(Class<?> owner, String member) {
    boolean declared =
        Stream.<Member>concat(
                Arrays.stream(owner.getDeclaredFields()), Arrays.stream(owner.getDeclaredMethods()))
            .anyMatch(candidate -> candidate.getName().equals(member));
    if (!declared) {
      throw new LinkageError(owner.getName() + " has no " + member);
    }
  }

  public static void setField(Object target, Class<?> owner, String name, Object value) {
    invoke(
        () -> {
          FieldUtils.writeField(owner.getDeclaredField(name), target, value, true);
          return value;
        });
  }

  public static <T> T call(Object target, String method, Object... arguments) {
    return (T) invoke(() -> MethodUtils.invokeMethod(target, true, method, arguments));
  }

  /** Calls a method that takes a flag and then any number of options, which are left empty. */
  public static void callWithNoOptions(Object target, String method, boolean flag) {
    int parameters =
        Arrays.stream(target.getClass().getMethods())
            .filter(candidate -> candidate.getName().equals(method))
            .mapToInt(candidate -> candidate.getParameterCount())
            .max()
            .orElse(1);
    Object[] arguments = new Object[parameters];
    Arrays.setAll(arguments, i -> i == 0 ? flag : Option.empty());
    call(target, method, arguments);
  }

  /** A copy of a case class with one argument swapped. The others differ between Spark lines. */
  public static <T extends Product> T withArgument(
      T original, Object argument, Object replacement) {
    List<Object> arguments = Plans.arguments(original);
    arguments.set(arguments.indexOf(argument), replacement);
    return call(original, "copy", arguments.toArray());
  }

  @SuppressWarnings("deprecation") // The replacement for rethrow is missing from Spark 3.5.
  private static Object invoke(FailableSupplier<Object, ReflectiveOperationException> member) {
    try {
      return member.get();
    } catch (InvocationTargetException e) {
      return ExceptionUtils.rethrow(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.toString(), e);
    }
  }
}
