package dev.tailrace.sandbox.storage;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;

/** How one index orders a table's rows. It is also the type that H2 is given for keys and rows, which stay in memory. */
public final class Tree extends BasicDataType<Object[]> {
    /** Ends a partial key so that it sorts below every key that it begins. */
    public static final Object LOW = new Object();

    /** Ends a partial key so that it sorts above every key that it begins. */
    public static final Object HIGH = new Object();

    private final int[] positions;
    private final List<Comparator<Object>> orders;

    /**
     * Describes an index.
     *
     * @param positions where a row holds the key's values, which must be unique together
     */
    public Tree(List<Integer> positions, List<Comparator<Object>> orders) {
        this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
        this.orders = orders;
    }

    public int size() {
        return positions.length;
    }

    public int position(int keyColumn) {
        return positions[keyColumn];
    }

    public Object[] key(Object[] row) {
        Object[] key = new Object[positions.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = row[positions[i]];
        }
        return key;
    }

    @Override
    public int compare(Object[] left, Object[] right) {
        for (int i = 0; i < left.length || i < right.length; i++) {
            Object a = i < left.length ? left[i] : null;
            Object b = i < right.length ? right[i] : null;
            if (a == b) {
                continue;
            }
            if (a == LOW || b == HIGH) {
                return -1;
            }
            if (a == HIGH || b == LOW) {
                return 1;
            }
            int order = a == null ? -1 : b == null ? 1 : orders.get(i).compare(a, b);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    @Override
    public int getMemory(Object[] value) {
        return 0;
    }

    @Override
    public void write(WriteBuffer buffer, Object[] value) {
        throw new UnsupportedOperationException("Rows are never written out");
    }

    @Override
    public Object[] read(ByteBuffer buffer) {
        throw new UnsupportedOperationException("Rows are never written out");
    }

    @Override
    public Object[][] createStorage(int size) {
        return new Object[size][];
    }
}
