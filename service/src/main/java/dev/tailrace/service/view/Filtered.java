package dev.tailrace.service.view;

import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Changes after a subscriber's filters.
 *
 * @param failures for the changes that a predicate could not judge
 */
public record Filtered(List<EncodedChange> changes, NavigableMap<Coordinate, TailraceException> failures) {
    public static Filtered unchanged(List<EncodedChange> changes) {
        return new Filtered(changes, Collections.emptyNavigableMap());
    }

    public Filtered failingAt(Coordinate place, TailraceException failure) {
        NavigableMap<Coordinate, TailraceException> more = new TreeMap<>(failures);
        more.put(place, failure);
        return new Filtered(changes, more);
    }
}
