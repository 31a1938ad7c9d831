package dev.tailrace.service.records;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One past change, with all that is needed to read it. Only values too large to hold are fragmented. */
public record Entry(TableSchema schema, Instant committed, Change change) {
    public Coordinate at() {
        return Coordinate.ofSequence(change.getSequence().toByteArray());
    }

    /** The after image, or the before image of a delete. */
    public List<Value> image() {
        return change.getAfterCount() > 0 ? change.getAfterList() : change.getBeforeList();
    }

    /** The values that are not in it, each once. */
    public List<Fragmented> large() {
        List<Fragmented> large = new ArrayList<>(0);
        for (Value value : Iterables.concat(change.getBeforeList(), change.getAfterList())) {
            if (value.hasFragmented() && !large.contains(value.getFragmented())) {
                large.add(value.getFragmented());
            }
        }
        return large;
    }

    /** The values of the key, in key order. */
    public List<Value> key() {
        return Lists.transform(schema.getKeyList(), image()::get);
    }
}
