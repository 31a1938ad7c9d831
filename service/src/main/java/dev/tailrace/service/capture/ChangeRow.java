package dev.tailrace.service.capture;

import dev.tailrace.service.position.Coordinate;

/** A row of a change table. */
public interface ChangeRow extends Row {
    Coordinate at();

    /** The update mask: one big-endian number whose lowest bit is the first column. */
    byte[] mask();
}
