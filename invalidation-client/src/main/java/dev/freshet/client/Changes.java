package dev.freshet.client;

import java.util.Set;

/**
 * What may have changed below a root. Paths are relative to it, and {@code ""} is the root itself.
 * No path lies below one of {@code trees}.
 *
 * @param files single files to look up again
 * @param trees paths to list again with all below them; each may turn out to be a file, or gone
 */
public record Changes(Set<String> files, Set<String> trees) {

  /** Whether what was read at the stamp still holds. */
  public boolean isEmpty() {
    return files.isEmpty() && trees.isEmpty();
  }
}
