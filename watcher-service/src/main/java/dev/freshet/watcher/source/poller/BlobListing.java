package dev.freshet.watcher.source.poller;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import dev.freshet.client.protocol.Location;
import dev.freshet.watcher.storage.StorageAccounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Lists through the Blob API, a page at a time. */
final class BlobListing implements Listing {
  static final int MAX_PAGE_SIZE = 5000;

  private final StorageAccounts accounts;
  private final int pageSize;

  BlobListing(StorageAccounts accounts, int pageSize) {
    this.accounts = accounts;
    this.pageSize = pageSize;
  }

  @Override
  public List<Location> containers(Location account) {
    return accounts.blobService(account.account()).listBlobContainers().stream()
        .map(container -> account.resolve(container.getName()))
        .toList();
  }

  @Override
  public Iterable<Entry> list(Location directory, boolean recursive) {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(directory.path().isEmpty() ? null : directory.path() + "/")
            .setMaxResultsPerPage(pageSize)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    BlobContainerClient container = accounts.container(directory);
    Iterable<BlobItem> items =
        recursive
            ? container.listBlobs(options, null)
            : container.listBlobsByHierarchy("/", options, null);
    return () ->
        StreamSupport.stream(items.spliterator(), false).map(BlobListing::entry).iterator();
  }

  @Override
  public Optional<String> etag(Location blob) {
    return accounts.properties(blob).map(found -> etag(found.getMetadata(), found.getETag()));
  }

  private static Entry entry(BlobItem item) {
    return new Entry(
        item.getName(),
        Boolean.TRUE.equals(item.isPrefix())
            ? null
            : etag(item.getMetadata(), item.getProperties().getETag()));
  }

  /** A header quotes the ETag and a listing does not. */
  private static String etag(@Nullable Map<String, String> metadata, String etag) {
    boolean directory =
        metadata != null
            && metadata.entrySet().stream()
                .anyMatch(
                    m ->
                        m.getKey().equalsIgnoreCase("hdi_isfolder")
                            && Boolean.parseBoolean(m.getValue()));
    return directory ? Snapshot.DIRECTORY : etag.replace("\"", "");
  }
}
