package dev.tailrace.client;

import java.util.Optional;

/**
 * A change from a table's {@link History}.
 *
 * @param change it has a sequence, a commit LSN and a commit time, but asking for its position throws
 * @param changedBy the changed-by column after the change; absent for a delete, whose author no column shows
 */
public record PastChange(Change change, Optional<String> changedBy) {}
