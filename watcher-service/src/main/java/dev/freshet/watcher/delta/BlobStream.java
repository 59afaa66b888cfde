package dev.freshet.watcher.delta;

import com.azure.core.util.Context;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.options.BlobSeekableByteChannelReadOptions;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;

/** A blob as the seekable stream that Kernel reads. */
final class BlobStream extends SeekableInputStream {
  private static final int BLOCK_SIZE = 1 << 20;

  private final SeekableByteChannel channel;
  private final InputStream bytes;

  BlobStream(BlobClient blob) throws FileNotFoundException {
    try {
      BlobSeekableByteChannelReadOptions options =
          new BlobSeekableByteChannelReadOptions().setReadSizeInBytes(BLOCK_SIZE);
      channel = blob.openSeekableByteChannelRead(options, Context.NONE).getChannel();
    } catch (BlobStorageException e) {
      // Kernel looks for optional files, and expects this exception for a missing one.
      if (e.getStatusCode() == 404) {
        throw new FileNotFoundException(blob.getBlobName());
      }
      throw e;
    }
    bytes = Channels.newInputStream(channel);
  }

  @Override
  public int read() throws IOException {
    return atEnd() ? -1 : bytes.read();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    return atEnd() ? -1 : bytes.read(buffer, offset, length);
  }

  @Override
  public void readFully(byte[] buffer, int offset, int length) throws IOException {
    if (readNBytes(buffer, offset, length) < length) {
      throw new EOFException();
    }
  }

  @Override
  public long getPos() throws IOException {
    return channel.position();
  }

  @Override
  public void seek(long position) throws IOException {
    channel.position(position);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Asking past the end costs a call, and on Azurite the channel then reads 0 bytes for ever. */
  private boolean atEnd() throws IOException {
    return channel.position() >= channel.size();
  }
}
