package dev.freshet.watcher.config;

import java.util.Optional;

/**
 * How to reach one storage account.
 *
 * @param secret the connection string or the SAS token; empty for an identity
 * @param clientId picks an identity; empty for the platform's default
 */
public record AccountConfig(
    String name,
    Credential credential,
    String secret,
    Optional<String> clientId,
    String blobEndpoint,
    String queueEndpoint) {

  /** What the watcher presents to storage. */
  public enum Credential {
    CONNECTION_STRING,
    SAS_TOKEN,
    WORKLOAD_IDENTITY,
    MANAGED_IDENTITY
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "AccountConfig[" + name + ", " + credential + "]";
  }
}
