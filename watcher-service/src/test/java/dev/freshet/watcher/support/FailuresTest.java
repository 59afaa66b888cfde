package dev.freshet.watcher.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class FailuresTest {

  @Test
  void describe_givesTheRootCauseWithoutCredentials() {
    Exception cause =
        new IOException(
            "GET https://a.blob.core.windows.net/c?sv=1&sig=TOPSECRET failed\nAccountKey=TOPSECRET");

    assertThat(Failures.describe(new ExecutionException(cause)))
        .isEqualTo("IOException: GET https://a.blob.core.windows.net/c?sv=1&sig=... failed");
  }
}
