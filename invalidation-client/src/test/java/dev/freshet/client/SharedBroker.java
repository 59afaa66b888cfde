package dev.freshet.client;

import dev.freshet.stack.Checkout;
import dev.freshet.stack.ChildProcess;
import dev.freshet.stack.KafkaBroker;
import dev.freshet.stack.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One real broker for the whole test run, with a plain and a SASL-over-TLS listener. */
public final class SharedBroker implements AutoCloseable {
  static final String PASSWORD = "only-for-tests";

  final KafkaBroker broker;
  final String securedServers;
  final Path keyStore;

  /** Hands the broker to constructors and tests that ask for it. */
  public static final class Resolver implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == SharedBroker.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(SharedBroker.class);
    }
  }

  private SharedBroker() throws IOException {
    Path dir = Files.createTempDirectory(Checkout.resolve("invalidation-client/target"), "broker");
    keyStore = dir.resolve("broker.p12");
    securedServers = "127.0.0.1:" + Ports.free();
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker"));
    keytool.addAll(List.of("-ext", "SAN=ip:127.0.0.1", "-keystore", keyStore.toString()));
    keytool.addAll(List.of("-storepass", PASSWORD));
    ChildProcess.start("keytool", dir, keytool, Map.of()).awaitSuccess();
    broker =
        KafkaBroker.start(
            dir,
            Map.of(
                "listeners",
                "SASL_SSL://" + securedServers,
                "advertised.listeners",
                "SASL_SSL://" + securedServers,
                "ssl.keystore.location",
                keyStore.toString(),
                "ssl.keystore.password",
                PASSWORD,
                "sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                plainLogin("user_reader=\"" + PASSWORD + "\"")));
  }

  static String plainLogin(String options) {
    return "org.apache.kafka.common.security.plain.PlainLoginModule required " + options + ";";
  }

  /** The plain listener. */
  public String servers() {
    return broker.bootstrapServers();
  }

  @Override
  public void close() {
    broker.close();
  }
}
