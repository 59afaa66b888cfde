package dev.freshet.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import dev.freshet.stack.run.Container;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Writes blobs with bare requests, since the SDK would cost as much time as Azurite does. */
final class BlobWriter {
  private final String containerUrl;
  private final String sas;

  BlobWriter(Container container) {
    containerUrl = container.client().getBlobContainerUrl();
    OffsetDateTime expiry = OffsetDateTime.now(ZoneOffset.UTC).plusDays(1);
    sas =
        container
            .client()
            .generateSas(
                new BlobServiceSasSignatureValues(expiry, BlobContainerSasPermission.parse("cwd")));
  }

  void put(String path, String text) throws IOException {
    HttpURLConnection request = open("PUT", path);
    request.setRequestProperty("x-ms-blob-type", "BlockBlob");
    request.setRequestProperty("Content-Type", "text/csv");
    request.setDoOutput(true);
    request.getOutputStream().write(text.getBytes(UTF_8));
    request.getInputStream().close();
  }

  void delete(String path) throws IOException {
    open("DELETE", path).getInputStream().close();
  }

  private HttpURLConnection open(String method, String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) new URL(containerUrl + "/" + path + "?" + sas).openConnection();
    request.setRequestMethod(method);
    return request;
  }
}
