package dev.freshet.watcher.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.freshet.client.protocol.Location;
import dev.freshet.watcher.change.Changes;
import dev.freshet.watcher.decode.Delivery.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Decodes bodies of Event Grid or CloudEvents events, single or in arrays, into one {@link
 * Delivery}. It streams, so that a bad event costs its neighbours nothing. Not thread-safe.
 */
public final class EventDecoder {
  /** Storage events nest three deep. */
  static final int MAX_DEPTH = 200;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();
  private static final Set<String> OPENING_CALLS = Set.of("CreateFile", "SftpCreate");

  private final List<Location> prefixes;
  private final Instant now;
  private final EventLocations locations = new EventLocations();
  private final Changes changes = new Changes();
  private final Map<Outcome, Integer> events = new EnumMap<>(Outcome.class);
  private Optional<String> validationCode = Optional.empty();

  /**
   * Starts an empty delivery.
   *
   * @param prefixes what counts as changed when an event does not say what changed
   * @param now stands in for an event's time if that is missing or in the future
   */
  public EventDecoder(List<Location> prefixes, Instant now) {
    this.prefixes = prefixes;
    this.now = now;
  }

  /**
   * Adds the events of one body.
   *
   * @throws InvalidBodyException if it is not JSON, or holds something else than events. The
   *     delivery then covers every prefix, since any change could have been in it.
   */
  public void read(byte[] body) throws InvalidBodyException {
    try (JsonParser json = JSON.createParser(body)) {
      readValues(json);
    } catch (IOException e) {
      count(lost(prefixes));
      throw InvalidBodyException.of(e);
    }
  }

  /** All that was read. */
  public Delivery delivery() {
    return new Delivery(changes, events, validationCode);
  }

  private void readValues(JsonParser json) throws IOException, InvalidBodyException {
    if (json.nextToken() == null) {
      throw new InvalidBodyException("The body is empty; expected an event or an array of events");
    }
    int values = 0;
    int typed = 0;
    do {
      boolean array = json.currentToken() == JsonToken.START_ARRAY;
      for (boolean more = !array || hasElement(json); more; more = array && hasElement(json)) {
        values++;
        typed += readEvent(json) ? 1 : 0;
      }
    } while (json.nextToken() != null);
    if (values > 0 && typed == 0) {
      throw new InvalidBodyException(
          "The body holds no event: expected objects with 'eventType' (Event Grid schema) or"
              + " 'type' (CloudEvents)");
    }
  }

  private static boolean hasElement(JsonParser json) throws IOException {
    return json.nextToken() != JsonToken.END_ARRAY;
  }

  /** Returns whether the value was an event with a type. */
  private boolean readEvent(JsonParser json) throws IOException {
    StorageEvent event =
        json.currentToken() == JsonToken.START_OBJECT
            ? StorageEvent.read(json)
            : new StorageEvent();
    json.skipChildren();
    count(event.type.isEmpty() ? lost(suspects(event)) : apply(event));
    return !event.type.isEmpty();
  }

  private Outcome apply(StorageEvent event) {
    EventType type = EventType.of(event.type);
    return switch (type) {
      case UNKNOWN -> Outcome.UNKNOWN;
      case NO_CHANGE -> Outcome.IGNORED;
      case HANDSHAKE -> {
        validationCode = Optional.of(event.validationCode);
        yield Outcome.IGNORED;
      }
      case LIFECYCLE_RUN -> {
        // It counts the blobs that it deleted, but does not name them.
        if (event.deletedBlobs) {
          suspects(event).forEach(prefix -> changes.tree(prefix, timeOf(event)));
        }
        yield event.deletedBlobs ? Outcome.PUBLISHED : Outcome.IGNORED;
      }
      default -> applyChange(type, event);
    };
  }

  private Outcome applyChange(EventType type, StorageEvent event) {
    Instant time = timeOf(event);
    boolean directory = type == EventType.DIRECTORY_CHANGED || type == EventType.DIRECTORY_RENAMED;
    List<Location> targets = locations.target(event);
    for (Location target : targets) {
      if (directory) {
        changes.tree(target, time);
      } else if (type == EventType.FILE_DELETED) {
        changes.deleted(target, time);
      } else if (OPENING_CALLS.contains(event.api)) {
        changes.opened(target, time);
      } else {
        changes.written(target, time);
      }
    }
    boolean complete = !targets.isEmpty();
    if (type == EventType.FILE_RENAMED || type == EventType.DIRECTORY_RENAMED) {
      List<Location> origins = locations.origin(event);
      BiConsumer<Location, Instant> vacate = directory ? changes::tree : changes::deleted;
      origins.forEach(origin -> vacate.accept(origin, time));
      locations.aroundOrigin(event).ifPresent(around -> changes.tree(around, time));
      complete &= !origins.isEmpty();
    }
    return complete ? Outcome.PUBLISHED : lost(suspects(event));
  }

  /** The prefixes in which an event that names no path may have changed something. */
  private List<Location> suspects(StorageEvent event) {
    return EventLocations.account(event)
        .map(account -> prefixes.stream().filter(account::covers).toList())
        .filter(inAccount -> !inAccount.isEmpty())
        .orElse(prefixes);
  }

  private Outcome lost(List<Location> suspects) {
    suspects.forEach(prefix -> changes.tree(prefix, now));
    return Outcome.MALFORMED;
  }

  private void count(Outcome outcome) {
    events.merge(outcome, 1, Integer::sum);
  }

  private Instant timeOf(StorageEvent event) {
    return EventTime.parse(event.time)
        .filter(time -> time.isAfter(Instant.EPOCH) && time.isBefore(now))
        .orElse(now);
  }
}
