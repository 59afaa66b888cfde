package dev.freshet.watcher.storage;

import static java.util.Objects.requireNonNull;

import com.azure.core.client.traits.AzureSasCredentialTrait;
import com.azure.core.client.traits.ConnectionStringTrait;
import com.azure.core.client.traits.EndpointTrait;
import com.azure.core.client.traits.TokenCredentialTrait;
import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import com.azure.identity.WorkloadIdentityCredentialBuilder;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import com.azure.storage.queue.QueueServiceAsyncClient;
import com.azure.storage.queue.QueueServiceClientBuilder;
import dev.freshet.client.protocol.Location;
import dev.freshet.watcher.config.AccountConfig;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Clients for the configured accounts. An event chooses among them by name, and never adds one. */
public final class StorageAccounts {
  // Few and quick, so that a failure soon shows as bad health. Callers try again by themselves.
  private static final RequestRetryOptions RETRIES =
      new RequestRetryOptions(
          RetryPolicyType.EXPONENTIAL,
          3,
          Duration.ofSeconds(30),
          Duration.ofMillis(200),
          Duration.ofSeconds(2),
          null);

  private final Map<String, AccountConfig> accounts;
  private final Map<String, BlobServiceClient> blobServices = new ConcurrentHashMap<>();

  /** Builds no client yet, since the SDK takes a second to load. */
  public StorageAccounts(Map<String, AccountConfig> accounts) {
    this.accounts = accounts;
  }

  /** Whether the watcher has credentials for the account. */
  public boolean has(String account) {
    return accounts.containsKey(account);
  }

  public BlobServiceClient blobService(String account) {
    return blobServices.computeIfAbsent(
        account,
        name ->
            configure(new BlobServiceClientBuilder(), name, AccountConfig::blobEndpoint)
                .retryOptions(RETRIES)
                .buildClient());
  }

  public BlobContainerClient container(Location location) {
    return blobService(location.account()).getBlobContainerClient(location.container());
  }

  public BlobClient blob(Location location) {
    return container(location).getBlobClient(location.path());
  }

  /** A blob's properties; empty if there is no such blob. */
  public Optional<BlobProperties> properties(Location location) {
    try {
      return Optional.of(blob(location).getProperties());
    } catch (BlobStorageException e) {
      if (e.getStatusCode() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public QueueServiceAsyncClient queueService(String account) {
    return configure(new QueueServiceClientBuilder(), account, AccountConfig::queueEndpoint)
        .retryOptions(RETRIES)
        .buildAsyncClient();
  }

  private <
          B extends
              ConnectionStringTrait<B> & AzureSasCredentialTrait<B> & TokenCredentialTrait<B>
                  & EndpointTrait<B>>
      B configure(B builder, String name, Function<AccountConfig, String> endpoint) {
    AccountConfig account = requireNonNull(accounts.get(name), name);
    return switch (account.credential()) {
      case CONNECTION_STRING -> builder.connectionString(account.secret());
      case SAS_TOKEN ->
          builder
              .endpoint(endpoint.apply(account))
              .credential(new AzureSasCredential(account.secret()));
      case WORKLOAD_IDENTITY, MANAGED_IDENTITY ->
          builder.endpoint(endpoint.apply(account)).credential(identity(account));
    };
  }

  /** Exactly the identity that was asked for: a chain would hide a mistake behind another one. */
  private static TokenCredential identity(AccountConfig account) {
    if (account.credential() == AccountConfig.Credential.MANAGED_IDENTITY) {
      ManagedIdentityCredentialBuilder managed = new ManagedIdentityCredentialBuilder();
      account.clientId().ifPresent(managed::clientId);
      return managed.build();
    }
    WorkloadIdentityCredentialBuilder workload = new WorkloadIdentityCredentialBuilder();
    account.clientId().ifPresent(workload::clientId);
    // The platform names the authority, so there is no need to ask the public cloud about it.
    return workload.disableInstanceDiscovery().build();
  }
}
