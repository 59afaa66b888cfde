package dev.freshet.watcher.config;

import dev.freshet.watcher.config.AccountConfig.Credential;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one section of {@code freshet.accounts}. */
final class AccountReader {
  private static final Pattern ACCOUNT_NAME = Pattern.compile("[a-z0-9]{3,24}");
  private static final Pattern NAMED_ACCOUNT = Pattern.compile("(?i)AccountName=([^;]*)");
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i)(^|;)(AccountKey=|SharedAccessSignature=|UseDevelopmentStorage=true)");

  private AccountReader() {}

  static AccountConfig read(Section account) {
    List<Key> given =
        Stream.of(Key.ACCOUNT_CONNECTION_STRING, Key.ACCOUNT_SAS_TOKEN, Key.ACCOUNT_IDENTITY)
            .filter(key -> account.optional(key).isPresent())
            .toList();
    Key key = given.isEmpty() ? Key.ACCOUNT_IDENTITY : given.get(0);
    if (given.size() != 1) {
      account.mistake(
          key, "needs exactly one of connection-string, sas-token and identity in its section");
    }
    if (!ACCOUNT_NAME.matcher(account.name()).matches()) {
      account.mistake(key, "must be under the account's name: 3 to 24 small letters and digits");
    }
    String value = account.optional(key).orElse("workload");
    return switch (key) {
      case ACCOUNT_CONNECTION_STRING -> withConnectionString(account, value);
      case ACCOUNT_SAS_TOKEN -> withSasToken(account, value);
      default -> withIdentity(account, value);
    };
  }

  private static AccountConfig withConnectionString(Section account, String value) {
    Matcher named = NAMED_ACCOUNT.matcher(value);
    if (!CREDENTIAL.matcher(value).find()) {
      account.mistake(
          Key.ACCOUNT_CONNECTION_STRING,
          "is not a connection string with an AccountKey or a SharedAccessSignature");
    } else if (named.find() && !named.group(1).strip().equals(account.name())) {
      account.mistake(Key.ACCOUNT_CONNECTION_STRING, "is for another account than its key names");
    }
    return new AccountConfig(
        account.name(), Credential.CONNECTION_STRING, value, Optional.empty(), "", "");
  }

  private static AccountConfig withSasToken(Section account, String value) {
    if (!value.contains("sig=") || value.contains("://")) {
      account.mistake(Key.ACCOUNT_SAS_TOKEN, "must be a SAS query alone, as in sv=...&sig=...");
    }
    return withEndpoints(account, Credential.SAS_TOKEN, value, Optional.empty());
  }

  private static AccountConfig withIdentity(Section account, String value) {
    boolean managed = value.equalsIgnoreCase("managed");
    if (!managed && !value.equalsIgnoreCase("workload")) {
      account.mistake(Key.ACCOUNT_IDENTITY, "must be workload or managed");
    }
    return withEndpoints(
        account,
        managed ? Credential.MANAGED_IDENTITY : Credential.WORKLOAD_IDENTITY,
        "",
        account.optional(Key.ACCOUNT_CLIENT_ID));
  }

  private static AccountConfig withEndpoints(
      Section account, Credential credential, String secret, Optional<String> clientId) {
    String host = "https://" + account.name();
    return new AccountConfig(
        account.name(),
        credential,
        secret,
        clientId,
        account.endpoint(Key.ACCOUNT_BLOB_ENDPOINT, host + ".blob.core.windows.net"),
        account.endpoint(Key.ACCOUNT_QUEUE_ENDPOINT, host + ".queue.core.windows.net"));
  }
}
