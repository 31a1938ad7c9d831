package dev.tailrace.sandbox.cdc;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Log sequence numbers. In memory one is a {@code long}: three bytes of log file, three of block and two of slot. */
final class Lsn {
    static final int BYTES = 10;
    static final long FIRST = 0x00002A_000020_0001L;

    private static final int SLOTS_PER_BLOCK = 0x1C0;
    private static final int BLOCKS_PER_FILE = 0x10000;

    private Lsn() {}

    static long next(long lsn) {
        return slot(lsn) < SLOTS_PER_BLOCK ? lsn + 1 : nextBlock(lsn) + 1;
    }

    /** The first slot of the block that follows a flush. */
    static long nextBlock(long lsn) {
        long block = block(lsn) + 8L * (1 + slot(lsn) / 32);
        return (block < BLOCKS_PER_FILE ? (long) file(lsn) << 40 | block << 16 : (file(lsn) + 1L) << 40 | 0x10 << 16)
                | 1;
    }

    static byte[] bytes(long lsn) {
        return ByteBuffer.allocate(BYTES)
                .putInt(file(lsn))
                .putInt(block(lsn))
                .putShort((short) lsn)
                .array();
    }

    /** As the management views print it. */
    static String text(long lsn) {
        return "%08X:%08X:%04X".formatted(file(lsn), block(lsn), slot(lsn));
    }

    /** Adds with carry, as an 80-bit number. */
    static byte[] plus(byte[] lsn, int amount) {
        byte[] sum = new BigInteger(1, lsn)
                .add(BigInteger.valueOf(amount))
                .add(BigInteger.ONE.shiftLeft(8 * BYTES + 1))
                .toByteArray();
        return Arrays.copyOfRange(sum, sum.length - BYTES, sum.length);
    }

    /** False if either is null, as in SQL. */
    static boolean atMost(@Nullable Object low, @Nullable Object high) {
        return low instanceof byte[] left && high instanceof byte[] right && Arrays.compareUnsigned(left, right) <= 0;
    }

    private static int file(long lsn) {
        return (int) (lsn >> 40);
    }

    private static int block(long lsn) {
        return (int) (lsn >> 16) & 0xFF_FFFF;
    }

    private static int slot(long lsn) {
        return (int) lsn & 0xFFFF;
    }
}
