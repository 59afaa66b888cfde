package dev.freshet.client.internal;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One path segment in the {@link TrieJournal}'s trie, guarded by the journal's lock. */
final class JournalNode {
  static final long NEVER = Long.MIN_VALUE;

  final @Nullable JournalNode parent;
  final String name;

  /** Stamp of the last mark on this path as a file. */
  long file;

  /** Stamp of the last mark on this path and everything below it. */
  long tree;

  /** Newest stamp among evicted marks that may have been at or below this path. */
  long forgotten;

  /** Newest stamp of any kind at or below this path. */
  long latest;

  /** When the last change at or below this path happened, in epoch milliseconds. */
  long changeTime = NEVER;

  /** When the last change to this path as a whole tree happened, in epoch milliseconds. */
  long treeTime = NEVER;

  // Children are also linked newest first, so that a search for changes can stop at the first child
  // that is no newer than its stamp.
  @Nullable JournalNode newestChild;
  @Nullable JournalNode older;
  private @Nullable JournalNode newer;
  private @Nullable JournalNode oldestChild;
  private @Nullable Map<String, JournalNode> children;

  JournalNode(@Nullable JournalNode parent, String name) {
    this.parent = parent;
    this.name = name;
  }

  @Nullable JournalNode child(String segment) {
    return children == null ? null : children.get(segment);
  }

  /**
   * Adds a child at the old end of the list. The same path may have been evicted earlier along with
   * its marks, so the child inherits {@link #forgotten}.
   */
  JournalNode addChild(String segment) {
    JournalNode child = new JournalNode(this, segment);
    child.forgotten = forgotten;
    child.latest = forgotten;
    if (children == null) {
      children = new HashMap<>(2);
    }
    children.put(segment, child);
    child.newer = oldestChild;
    if (oldestChild == null) {
      newestChild = child;
    } else {
      oldestChild.older = child;
    }
    oldestChild = child;
    return child;
  }

  void makeNewest(JournalNode child) {
    JournalNode displaced = newestChild;
    if (displaced != null && displaced != child) {
      unlink(child);
      child.older = displaced;
      displaced.newer = child;
      newestChild = child;
    }
  }

  /**
   * Evicts a leaf, and keeps its stamp in {@link #forgotten} so that its change is still reported.
   */
  void forget(JournalNode child) {
    forgotten = Math.max(forgotten, child.latest);
    unlink(child);
    if (newestChild == null) {
      children = null;
    } else if (children != null) {
      children.remove(child.name);
    }
  }

  private void unlink(JournalNode child) {
    if (child.newer == null) {
      newestChild = child.older;
    } else {
      child.newer.older = child.older;
    }
    if (child.older == null) {
      oldestChild = child.newer;
    } else {
      child.older.newer = child.newer;
    }
    child.newer = null;
    child.older = null;
  }
}
