package dev.tailrace.contract;

import java.nio.ByteBuffer;
import java.util.UUID;

/** A {@code uniqueidentifier} as the contract has it: 16 bytes in the order in which its text shows them. */
public final class Uuids {
    private Uuids() {}

    public static UUID read(ByteBuffer bytes) {
        return new UUID(bytes.getLong(), bytes.getLong());
    }
}
