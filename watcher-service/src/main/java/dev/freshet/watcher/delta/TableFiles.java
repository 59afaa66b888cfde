package dev.freshet.watcher.delta;

import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobProperties;
import dev.freshet.client.protocol.Location;
import dev.freshet.watcher.storage.StorageAccounts;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Gives Delta Kernel one table to read, through the Blob SDK. Kernel sees it at {@link #ROOT}, so
 * the table's name never meets a URI parser, and nothing in a log can lead outside the table.
 */
final class TableFiles implements FileIO {
  static final String ROOT = "/table";

  private final StorageAccounts accounts;
  private final Location table;

  TableFiles(StorageAccounts accounts, Location table) {
    this.accounts = accounts;
    this.table = table;
  }

  String pathOf(Location file) {
    return ROOT + "/" + table.relativize(file);
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    Location first = locate(path);
    List<FileStatus> files =
        accounts
            .container(table)
            .listBlobsByHierarchy(first.parent().orElseThrow().path() + "/")
            .stream()
            .filter(item -> !Boolean.TRUE.equals(item.isPrefix()))
            .filter(item -> item.getName().compareTo(first.path()) >= 0)
            .map(this::status)
            .sorted(Comparator.comparing(FileStatus::getPath))
            .toList();
    return Utils.toCloseableIterator(files.iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    BlobProperties blob =
        accounts.properties(locate(path)).orElseThrow(() -> new FileNotFoundException(path));
    return FileStatus.of(
        path, blob.getBlobSize(), blob.getLastModified().toInstant().toEpochMilli());
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return size > 0 ? size : getFileStatus(path).getSize();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        return new BlobStream(accounts.blob(locate(path)));
      }
    };
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw readOnly();
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) {
    throw readOnly();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly();
  }

  private FileStatus status(BlobItem item) {
    return FileStatus.of(
        pathOf(new Location(table.account(), table.container(), item.getName())),
        item.getProperties().getContentLength(),
        item.getProperties().getLastModified().toInstant().toEpochMilli());
  }

  private Location locate(String path) throws FileNotFoundException {
    if (path.startsWith(ROOT + "/")) {
      Location file = table.resolve(path.substring(ROOT.length() + 1));
      if (table.covers(file)) {
        return file;
      }
    }
    throw new FileNotFoundException("The log names a file outside its table");
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("The watcher never writes to a table");
  }
}
