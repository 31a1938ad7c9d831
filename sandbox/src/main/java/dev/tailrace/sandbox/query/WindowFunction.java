package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.util.ArrayList;
import java.util.List;

/**
 * A call of ROW_NUMBER or LAG, whose result goes in a slot of its own.
 *
 * @param keys those of the partition, then those of the order
 */
record WindowFunction(String name, List<Value> arguments, List<SortKey> keys, int partitionKeys, int slot) {
    SqlType type() {
        if (name.equals("row_number") && arguments.isEmpty()) {
            return Types.BIGINT;
        }
        if (name.equals("lag") && !arguments.isEmpty()) {
            return arguments.get(0).type();
        }
        throw Errors.unsupported("This use of " + name + " with OVER");
    }

    /** The input is in the order of the keys. */
    Stage over(Stage input) {
        List<SortKey> partition = keys.subList(0, partitionKeys);
        List<Value> values = partition.stream().map(SortKey::value).toList();
        var order = SortKey.order(partition);
        Value distance = arguments.size() > 1 ? arguments.get(1).cast(Types.BIGINT) : new Value(Types.INT, frame -> 1L);
        Value fallback = arguments.size() > 2 ? arguments.get(2).cast(type()) : Value.NULL;
        return (frame, next) -> {
            Object[][] current = new Object[1][];
            List<Object> earlier = new ArrayList<>();
            return input.run(frame, () -> {
                Object[] key = Value.row(values, frame);
                if (current[0] == null || order.compare(current[0], key) != 0) {
                    current[0] = key;
                    earlier.clear();
                }
                earlier.add(arguments.isEmpty() ? null : arguments.get(0).get(frame));
                Object result = (long) earlier.size();
                if (!arguments.isEmpty()) {
                    long at = distance.get(frame) instanceof Long back ? earlier.size() - 1 - back : -1;
                    result = at >= 0 ? earlier.get((int) at) : fallback.get(frame);
                }
                frame.rows[slot] = new Object[] {result};
                return next.getAsBoolean();
            });
        };
    }
}
