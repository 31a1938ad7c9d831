package dev.tailrace.service.capture;

import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Key;

/** Where the slices of a large value are to be found. */
public sealed interface RowAddress {
    record InLog(Coordinate at) implements RowAddress {}

    record InTable(Key key) implements RowAddress {}
}
