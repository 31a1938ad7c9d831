package dev.tailrace.service.feed;

import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.position.Cursor;
import java.time.Instant;
import java.util.Optional;

/**
 * A start that has been proved against the database.
 *
 * @param notBefore a start time that capture has not reached; commits before it are passed over
 */
public record Opening(Catalog catalog, Cursor cursor, Optional<Instant> notBefore) {}
