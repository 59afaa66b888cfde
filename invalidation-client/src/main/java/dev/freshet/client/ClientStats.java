package dev.freshet.client;

/**
 * Counters since the client started.
 *
 * @param recordsApplied records read from the topics, heartbeats included
 * @param gaps times that records were lost or unreadable, so that everything was invalidated
 * @param barriers calls of {@link InvalidationClient#barrier}
 * @param barrierTimeouts those of them that waited for the whole timeout
 * @param missedEvents changes found in storage that no event announced
 * @param connectionFailures attempts to read Kafka that failed or broke off
 * @param journalEntries path segments that the journal holds now; this one can fall
 */
public record ClientStats(
    long recordsApplied,
    long gaps,
    long barriers,
    long barrierTimeouts,
    long missedEvents,
    long connectionFailures,
    long journalEntries) {}
