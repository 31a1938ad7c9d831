package dev.tailrace.service.position;

import java.nio.ByteBuffer;

/**
 * A place in a source's log: the clustered key of a change row, or the edge of a transaction. It is the one key on which
 * changes are sorted, paged, merged and resumed. An update is at its after row.
 */
public record Coordinate(Lsn lsn, int command, Lsn seqval, int operation) implements Comparable<Coordinate> {
    public static final int DELETE = 1;
    public static final int INSERT = 2;
    public static final int BEFORE_UPDATE = 3;
    public static final int AFTER_UPDATE = 4;

    /** The command of rows that predate {@code __$command_id}. They sort first, as NULL does. */
    public static final int NO_COMMAND = -1;

    public static final int BYTES = 2 * Lsn.BYTES + 5;

    private static final int START = -2;
    private static final int END = Integer.MAX_VALUE;

    /** Ahead of every change of the transaction. */
    public static Coordinate before(Lsn lsn) {
        return new Coordinate(lsn, START, Lsn.ZERO, 0);
    }

    /** Past every change of the transaction. */
    public static Coordinate after(Lsn lsn) {
        return new Coordinate(lsn, END, Lsn.ZERO, 0);
    }

    public static Coordinate ofSequence(byte[] sequence) {
        ByteBuffer in = ByteBuffer.wrap(sequence);
        return new Coordinate(Lsn.read(in), in.getInt() + START, Lsn.read(in), in.get());
    }

    public boolean isTransactionStart() {
        return command == START;
    }

    public boolean isTransactionEnd() {
        return command == END;
    }

    /** The lowest commit LSN that a change after this place can have. */
    public Lsn nextLsn() {
        return isTransactionEnd() ? lsn.next() : lsn;
    }

    public Coordinate withOperation(int other) {
        return new Coordinate(lsn, command, seqval, other);
    }

    /** Bytes that sort, unsigned, as coordinates do. */
    public byte[] sequence() {
        ByteBuffer out = lsn.write(ByteBuffer.allocate(BYTES)).putInt(command - START);
        return seqval.write(out).put((byte) operation).array();
    }

    public boolean isAfter(Coordinate other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Coordinate other) {
        int order = lsn.compareTo(other.lsn);
        if (order == 0) {
            order = Integer.compare(command, other.command);
        }
        if (order == 0) {
            order = seqval.compareTo(other.seqval);
        }
        return order != 0 ? order : Integer.compare(operation, other.operation);
    }
}
