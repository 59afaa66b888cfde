package dev.freshet.spark.listing;

import java.time.Duration;
import java.util.Set;

/**
 * How fresh one query needs a listing to be.
 *
 * @param startedAt when the query began, on the listing's clock
 * @param checkStorage whether the journal cannot be relied on, so that storage must be listed after
 *     {@code startedAt}
 * @param unread directories that the query prunes, which such a check may skip
 * @param maxAge zero for no limit
 */
public record Requirement(
    long startedAt, boolean checkStorage, Set<String> unread, Duration maxAge, Meter meter) {}
