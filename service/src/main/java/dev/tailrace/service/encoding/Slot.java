package dev.tailrace.service.encoding;

import dev.tailrace.service.capture.Row;
import dev.tailrace.service.capture.RowAddress;
import dev.tailrace.service.catalog.Instance;

/**
 * A value that an encoded change holds only as a placeholder, and where to fetch it when the change is sent.
 *
 * @param id the placeholder's {@code Fragmented.id}
 */
public record Slot(int id, Instance instance, RowAddress row, int column, Row.Deferred value) {
    public Slot withId(int other) {
        return new Slot(other, instance, row, column, value);
    }
}
