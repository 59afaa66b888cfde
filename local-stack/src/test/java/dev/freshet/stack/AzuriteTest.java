package dev.freshet.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AzuriteTest {
  @Test
  void start_servesBlobsAndQueuesUntilClosed(@TempDir Path dir) throws Exception {
    long pid;
    try (Azurite azurite = Azurite.start(dir)) {
      pid = azurite.pid();
      assertThat(serverOn(azurite.blobPort())).startsWith("Azurite-Blob");
      assertThat(serverOn(azurite.queuePort())).startsWith("Azurite-Queue");
    }
    assertThat(ProcessHandle.of(pid)).isEmpty();
  }

  private static String serverOn(int port) throws Exception {
    URL url = new URL("http", "127.0.0.1", port, "/" + Azurite.ACCOUNT + "?comp=list");
    return ((HttpURLConnection) url.openConnection()).getHeaderField("Server");
  }
}
