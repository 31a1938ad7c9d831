package dev.tailrace.service.capture;

import java.util.List;

/**
 * Rows in key order.
 *
 * @param more whether there may be further rows, in which case this page is not empty
 */
public record Page<R>(List<R> rows, boolean more) {
    /** How large a page should be. It has at least one row, and may be a few times larger than the bytes. */
    public record Size(int bytes, int rows) {}
}
