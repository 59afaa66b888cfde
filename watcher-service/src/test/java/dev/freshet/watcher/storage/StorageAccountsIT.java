package dev.freshet.watcher.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.common.sas.AccountSasPermission;
import com.azure.storage.common.sas.AccountSasResourceType;
import com.azure.storage.common.sas.AccountSasService;
import com.azure.storage.common.sas.AccountSasSignatureValues;
import dev.freshet.stack.Azurite;
import dev.freshet.watcher.config.AccountConfig;
import dev.freshet.watcher.support.Failures;
import dev.freshet.watcher.testing.Events;
import dev.freshet.watcher.testing.Servers;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StorageAccountsIT {

  @Test
  void sasToken_opensBlobsAndQueues() throws IOException {
    Servers.upload("sas/a", "content");
    Servers.queue("sas").create();

    StorageAccounts accounts = withSas("?" + sas());

    assertThat(accounts.properties(Events.lake("sas/a")))
        .map(BlobProperties::getBlobSize)
        .contains(7L);
    assertThat(
            accounts
                .queueService(Azurite.ACCOUNT)
                .getQueueAsyncClient("sas")
                .receiveMessages(1)
                .collectList()
                .block())
        .isEmpty();
  }

  @Test
  void wrongSasToken_isAnErrorAndNotAMissingBlob() throws IOException {
    StorageAccounts accounts = withSas(sas().replace("sig=", "sig=AAAA"));

    assertThatThrownBy(() -> accounts.properties(Events.lake("sas/a")))
        .satisfies(e -> assertThat(Failures.describe(e)).matches("Azure answered 403 \\w+"));
  }

  private static String sas() throws IOException {
    return Servers.blobs()
        .generateAccountSas(
            new AccountSasSignatureValues(
                OffsetDateTime.now().plusHours(1),
                AccountSasPermission.parse("rlp"),
                AccountSasService.parse("bq"),
                AccountSasResourceType.parse("co")));
  }

  private static StorageAccounts withSas(String token) throws IOException {
    String endpoint = "http://127.0.0.1:%d/" + Azurite.ACCOUNT;
    AccountConfig account =
        new AccountConfig(
            Azurite.ACCOUNT,
            AccountConfig.Credential.SAS_TOKEN,
            token,
            Optional.empty(),
            endpoint.formatted(Servers.azurite().blobPort()),
            endpoint.formatted(Servers.azurite().queuePort()));
    return new StorageAccounts(Map.of(Azurite.ACCOUNT, account));
  }
}
