package dev.freshet.client;

import java.lang.reflect.InvocationTargetException;
import java.util.stream.Stream;

/** The one place where the API finds its implementation. */
final class Implementations {
  /*
   * The internal package is written against this one, so this one must compile without it. Its two
   * entry points are therefore looked up by name, with the class loader that loaded the API.
   *
   * The name is built from this package's name at run time, so it stays right when a shading tool
   * moves both packages. ServiceLoader would need a public factory type, and every build that
   * shades the client would have to rewrite its service file.
   */

  private static final String INTERNAL = Implementations.class.getPackageName() + ".internal.";

  private Implementations() {}

  static InvalidationClient startClient(ClientConfig config) {
    return construct(InvalidationClient.class, "KafkaInvalidationClient", config);
  }

  static Journal newJournal() {
    return construct(Journal.class, "TrieJournal");
  }

  private static <T> T construct(Class<T> api, String name, Object... arguments) {
    Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    try {
      return Class.forName(INTERNAL + name)
          .asSubclass(api)
          .getConstructor(types)
          .newInstance(arguments);
    } catch (InvocationTargetException e) {
      // Callers see what the constructor threw, as if they had called it themselves.
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "cannot load " + INTERNAL + name + "; a build that shrinks the client's jar must keep it",
          e);
    }
  }
}
