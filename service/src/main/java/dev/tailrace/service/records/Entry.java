package dev.tailrace.service.records;

import com.google.common.collect.Lists;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.time.Instant;
import java.util.List;

/** One past change, with all that is needed to read it. It has no fragments. */
public record Entry(TableSchema schema, Instant committed, Change change) {
    public Coordinate at() {
        return Coordinate.ofSequence(change.getSequence().toByteArray());
    }

    /** The after image, or the before image of a delete. */
    public List<Value> image() {
        return change.getAfterCount() > 0 ? change.getAfterList() : change.getBeforeList();
    }

    /** The values of the key, in key order. */
    public List<Value> key() {
        return Lists.transform(schema.getKeyList(), image()::get);
    }
}
