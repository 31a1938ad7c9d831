package dev.tailrace.service.catalog;

import java.util.List;
import java.util.Optional;

/**
 * What a source's settings say about one table.
 *
 * @param instance the one capture instance to read
 * @param key the columns that identify a row, in place of the table's own key
 * @param changedBy the column that says who made a change
 */
public record TableSettings(
        NamePattern table, Optional<String> instance, List<String> key, Optional<String> changedBy) {}
