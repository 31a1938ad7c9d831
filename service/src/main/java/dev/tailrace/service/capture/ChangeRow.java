package dev.tailrace.service.capture;

import dev.tailrace.service.position.Coordinate;

/** A row of a change table. */
public interface ChangeRow extends Row {
    Coordinate at();

    /** The update mask: one big-endian number whose lowest bit is the first column. */
    byte[] mask();

    /** Whether two rows of its table may share a key partway through its transaction. */
    default boolean collides() {
        return false;
    }
}
