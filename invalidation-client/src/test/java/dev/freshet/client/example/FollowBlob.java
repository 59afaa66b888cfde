package dev.freshet.client.example;

import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import dev.freshet.client.ClientConfig;
import dev.freshet.client.InvalidationClient;
import dev.freshet.client.protocol.Location;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Reads one blob five times a second through a {@link FreshCache}, and shows each download. */
public final class FollowBlob {
  private FollowBlob() {}

  /** Takes the blob's URL, and the variables of {@code .stack/env}. Runs until stopped. */
  public static void main(String[] args) throws InterruptedException {
    Logger.getLogger("").setLevel(Level.WARNING);
    Location blob = Location.parse(args[0]);
    BlobServiceClient storage =
        new BlobServiceClientBuilder()
            .connectionString(variable("AZURE_STORAGE_CONNECTION_STRING"))
            .buildClient();
    ClientConfig config = ClientConfig.builder(variable("KAFKA_BOOTSTRAP_SERVERS")).build();
    try (InvalidationClient client = InvalidationClient.start(config)) {
      FreshCache<String> cache = new FreshCache<>(client, location -> download(storage, location));
      for (int read = 1; ; read++) {
        String text = cache.get(blob);
        System.out.printf("read %d (%s): %s%n", read, client.coverage(blob).state(), text);
        Thread.sleep(200);
      }
    }
  }

  private static String download(BlobServiceClient storage, Location location) {
    System.out.println("downloading " + location);
    BlobClient blob =
        storage.getBlobContainerClient(location.container()).getBlobClient(location.path());
    return blob.exists() ? blob.downloadContent().toString().strip() : "(no such blob)";
  }

  private static String variable(String name) {
    return Objects.requireNonNull(System.getenv(name), name + " is not set");
  }
}
