package dev.freshet.spark.testing;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;

/** The stand-in for ABFS under Hadoop's other API, through which Spark reads a stream's log. */
public final class LakeFileContext extends DelegateToFileSystem {
  public LakeFileContext(URI uri, Configuration settings) throws IOException, URISyntaxException {
    super(uri, new LakeFileSystem(), settings, uri.getScheme(), false);
  }

  @Override
  public void checkPath(org.apache.hadoop.fs.Path path) {}
}
