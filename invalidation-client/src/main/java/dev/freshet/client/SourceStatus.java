package dev.freshet.client;

import dev.freshet.client.protocol.Location;
import java.time.Instant;
import java.util.List;

/**
 * One watcher source, over all its replicas.
 *
 * @param coverage live or degraded, as this source alone would make its prefixes
 * @param replicas the instances whose heartbeats keep coming; none while the source is silent
 * @param lastHeartbeat on the watcher's clock
 */
public record SourceStatus(
    String topic,
    String name,
    String type,
    List<Location> prefixes,
    Coverage coverage,
    List<String> replicas,
    Instant lastHeartbeat) {}
