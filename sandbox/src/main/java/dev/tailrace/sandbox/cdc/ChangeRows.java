package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.types.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes one instance's change table rows from changes to its source. */
final class ChangeRows {
    static final long DELETE = 1;
    static final long INSERT = 2;
    static final long BEFORE_UPDATE = 3;
    static final long AFTER_UPDATE = 4;

    private final Table source;
    /** Where the source holds each captured column, or -1 for those that are always NULL. */
    private final int[] positions;

    private final byte[] fullMask;

    ChangeRows(Instance instance, Table source) {
        this.source = source;
        positions = instance.columnIds().stream()
                .mapToInt(source::position)
                .map(at -> at < 0 || source.columns().get(at).computed() ? -1 : at)
                .toArray();
        fullMask = new byte[(positions.length + 7) / 8];
        for (int ordinal = 1; ordinal <= positions.length; ordinal++) {
            set(fullMask, ordinal);
        }
    }

    /** Returns no rows for an update that changes no captured value. */
    List<Object[]> of(RowChange change, byte[] commitLsn, byte[] sequence, Long command) {
        @Nullable Object[] before = change.before();
        @Nullable Object[] after = change.after();
        if (before == null || after == null) {
            Object[] header = Sql.row(commitLsn, null, sequence, before == null ? INSERT : DELETE, fullMask);
            return List.<Object[]>of(row(header, Objects.requireNonNull(before == null ? after : before), command));
        }
        byte[] mask = new byte[fullMask.length];
        boolean changed = false;
        for (int i = 0; i < positions.length; i++) {
            if (positions[i] >= 0 && !same(before[positions[i]], after[positions[i]])) {
                set(mask, i + 1);
                changed = true;
            }
        }
        return changed
                ? List.of(
                        row(Sql.row(commitLsn, null, sequence, BEFORE_UPDATE, mask), before, command),
                        row(Sql.row(commitLsn, null, sequence, AFTER_UPDATE, mask), after, command))
                : List.of();
    }

    private Object[] row(Object[] header, @Nullable Object[] image, Long command) {
        long operation = (Long) header[3];
        Object[] row = Arrays.copyOf(header, header.length + positions.length + 1);
        for (int i = 0; i < positions.length; i++) {
            Object value = positions[i] < 0 ? null : image[positions[i]];
            if (value != null && logged(operation, (byte[]) header[4], i)) {
                row[header.length + i] = value;
            }
        }
        row[row.length - 1] = command;
        return row;
    }

    /** The old value of a {@code text} column is never kept, and that of a {@code (max)} column only if it changed. */
    private boolean logged(long operation, byte[] mask, int column) {
        if (operation == INSERT || operation == AFTER_UPDATE) {
            return true;
        }
        SqlType type = source.columns().get(positions[column]).type();
        return !Types.is(type, Kind.TEXT, Kind.NTEXT, Kind.IMAGE) && (!Types.large(type) || isSet(mask, column + 1));
    }

    static boolean same(@Nullable Object left, @Nullable Object right) {
        if (left instanceof TypedValue a && right instanceof TypedValue b) {
            return a.type().equals(b.type()) && same(a.value(), b.value());
        }
        return Objects.deepEquals(left, right);
    }

    /** A mask is one big-endian number whose lowest bit is ordinal 1. */
    static boolean isSet(byte[] mask, long ordinal) {
        if (ordinal < 1 || ordinal > 8L * mask.length) {
            return false;
        }
        int bit = (int) ordinal - 1;
        return (mask[mask.length - 1 - bit / 8] & (1 << (bit % 8))) != 0;
    }

    private static void set(byte[] mask, int ordinal) {
        mask[mask.length - 1 - (ordinal - 1) / 8] |= (byte) (1 << ((ordinal - 1) % 8));
    }
}
