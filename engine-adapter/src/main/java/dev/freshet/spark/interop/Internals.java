package dev.freshet.spark.interop;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableSupplier;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import scala.Product;

/**
 * Reaches members that Spark keeps private, and Delta, which may be absent. A missing member is a
 * {@link LinkageError} like any other mismatch, and so leads to portable mode.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
public final class Internals {
  private Internals() {}

  public static <T> T field(Object target, Class<?> owner, String name) {
    return (T) invoke(() -> FieldUtils.readField(owner.getDeclaredField(name), target, true));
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

  /** A copy of a case class, whose later arguments differ between Spark lines. */
  public static <T extends Product> T withFirstArgument(T original, Object first) {
    List<Object> arguments = Plans.arguments(original);
    arguments.set(0, first);
    return call(original, "copy", arguments.toArray());
  }

  public static <T> T create(Class<? extends T> type, Object... arguments) {
    return (T) invoke(() -> ConstructorUtils.invokeConstructor(type, arguments));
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
