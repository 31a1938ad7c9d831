package dev.tailrace.service.capture;

import dev.tailrace.service.position.Key;

/** A row of a source table. */
public interface TableRow extends Row {
    Key key();
}
