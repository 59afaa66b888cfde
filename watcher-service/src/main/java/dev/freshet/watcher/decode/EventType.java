package dev.freshet.watcher.decode;

import com.azure.messaging.eventgrid.SystemEventNames;
import java.util.Map;
import java.util.TreeMap;

/** What an event's type means for the paths that it names. */
enum EventType {
  FILE_CREATED,
  FILE_DELETED,
  FILE_RENAMED,
  DIRECTORY_CHANGED,
  DIRECTORY_RENAMED,
  LIFECYCLE_RUN,
  NO_CHANGE,
  HANDSHAKE,
  UNKNOWN;

  // Types match in any letter case, as they do in Event Grid's own filters.
  private static final Map<String, EventType> BY_NAME =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private static final Map<String, EventType> BY_EXACT_NAME = names();

  static {
    BY_NAME.putAll(BY_EXACT_NAME);
  }

  static EventType of(String name) {
    EventType exact = BY_EXACT_NAME.get(name);
    return exact != null ? exact : BY_NAME.getOrDefault(name.strip(), UNKNOWN);
  }

  @SuppressWarnings("deprecation") // The names have moved to an artifact of their own, unchanged.
  private static Map<String, EventType> names() {
    return Map.ofEntries(
        Map.entry(SystemEventNames.STORAGE_BLOB_CREATED, FILE_CREATED),
        Map.entry(SystemEventNames.STORAGE_BLOB_DELETED, FILE_DELETED),
        Map.entry(SystemEventNames.STORAGE_BLOB_RENAMED, FILE_RENAMED),
        Map.entry(SystemEventNames.STORAGE_DIRECTORY_CREATED, DIRECTORY_CHANGED),
        Map.entry(SystemEventNames.STORAGE_DIRECTORY_DELETED, DIRECTORY_CHANGED),
        Map.entry(SystemEventNames.STORAGE_DIRECTORY_RENAMED, DIRECTORY_RENAMED),
        Map.entry(SystemEventNames.STORAGE_LIFECYCLE_POLICY_COMPLETED, LIFECYCLE_RUN),
        Map.entry(SystemEventNames.STORAGE_BLOB_TIER_CHANGED, NO_CHANGE),
        Map.entry(SystemEventNames.STORAGE_ASYNC_OPERATION_INITIATED, NO_CHANGE),
        Map.entry(SystemEventNames.STORAGE_BLOB_INVENTORY_POLICY_COMPLETED, NO_CHANGE),
        Map.entry(SystemEventNames.EVENT_GRID_SUBSCRIPTION_VALIDATION, HANDSHAKE));
  }
}
