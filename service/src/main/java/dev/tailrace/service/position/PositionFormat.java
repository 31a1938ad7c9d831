package dev.tailrace.service.position;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_POSITION;

import com.google.protobuf.ByteString;
import dev.tailrace.service.error.TailraceException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Version 1 of the position token: {@code t1.<context>.<transaction>.<place>}. Each part is base64url with a checksum,
 * and is encoded by itself, so that the last two can be shared by every subscriber.
 */
public final class PositionFormat {
    private static final String VERSION = "t1";
    private static final int MAX_LENGTH = 64 * 1024;
    private static final int CHECKSUM_BYTES = 3;
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    private static final byte NONE_AHEAD = 0;
    private static final byte SOME_AHEAD = 1;

    private static final byte FOLLOWING = 0;
    private static final byte COPYING = 1;
    private static final byte NETTING = 2;

    private static final byte BEFORE = 0;
    private static final byte AFTER = 1;
    private static final byte CHANGE = 2;
    private static final byte READ = 3;

    private PositionFormat() {}

    public static String format(Position position) {
        return prefix(position.context())
                + transactionPart(position.cursor().lsn(), position.cursor().anchor())
                + text(placePart(
                        position.cursor().at(),
                        position.cursor().tableId(),
                        position.cursor().instanceId()));
    }

    public static String prefix(Position.Context context) {
        int room = 208;
        if (context.task() instanceof Position.Copying copy) {
            room += 4 * (copy.waiting().size() + copy.copying().size()) + size(copy.key());
        }
        ByteBuffer out = ByteBuffer.allocate(room).putInt(context.source()).putInt(context.selection());
        write(context.roster(), out);
        if (context.task() instanceof Position.Copying copy) {
            out.put(COPYING);
            write(copy.waiting(), out);
            write(copy.copying(), out);
            write(copy.key(), out)
                    .putInt(copy.keyColumns())
                    .putLong(copy.rows())
                    .putLong(copy.estimate())
                    .putLong(copy.fork());
        } else if (context.task() instanceof Position.Netting net) {
            write(net.covered(), write(net.to(), write(net.from(), out.put(NETTING))));
        } else {
            out.put(FOLLOWING);
        }
        return VERSION + "." + text(seal(out)) + ".";
    }

    public static String transactionPart(Lsn lsn, long anchor) {
        ByteBuffer out = ByteBuffer.allocate(Lsn.BYTES + Long.BYTES);
        return text(seal(lsn.write(out).putLong(anchor))) + ".";
    }

    /** The last part, in ASCII, for a change or a transaction's edge. */
    public static byte[] placePart(Coordinate at, int tableId, int instanceId) {
        if (at.isTransactionStart() || at.isTransactionEnd()) {
            return seal(ByteBuffer.allocate(1).put(at.isTransactionEnd() ? AFTER : BEFORE));
        }
        ByteBuffer out = ByteBuffer.allocate(Lsn.BYTES + 14);
        at.seqval().write(out.put(CHANGE).putInt(at.command()));
        return seal(out.put((byte) at.operation()).putInt(tableId).putInt(instanceId));
    }

    /** The last part, in ASCII, for a snapshot's row. Its key takes the place of the one in the context. */
    public static byte[] placePart(Key key) {
        return seal(write(key, ByteBuffer.allocate(1 + size(key)).put(READ)));
    }

    public static Position parse(String token) {
        if (token.length() > MAX_LENGTH) {
            throw invalid("it is longer than " + MAX_LENGTH + " characters");
        }
        String[] parts = token.strip().split("\\.", -1);
        if (!parts[0].equals(VERSION)) {
            throw invalid(
                    parts.length > 1 && parts[0].matches("t\\d{1,4}")
                            ? "it is of format " + parts[0] + ", which needs a newer Tailrace"
                            : "a position starts with \"" + VERSION + ".\"");
        }
        if (parts.length != 4) {
            throw invalid("it is cut short or has something added");
        }
        try {
            ByteBuffer transaction = open(parts[2]);
            return readPlace(readContext(open(parts[1])), Lsn.read(transaction), transaction.getLong(), open(parts[3]));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException damaged) {
            throw invalid("it is cut short or altered");
        }
    }

    private static Position.Context readContext(ByteBuffer in) {
        int source = in.getInt();
        int selection = in.getInt();
        Roster roster = readRoster(in);
        Position.Task task = switch (in.get()) {
            case FOLLOWING -> new Position.Following();
            case COPYING ->
                new Position.Copying(
                        readIds(in), readIds(in), readKey(in), in.getInt(), in.getLong(), in.getLong(), in.getLong());
            case NETTING -> new Position.Netting(readCursor(in), readCursor(in), readDigest(in));
            default -> throw new IllegalArgumentException("Unknown task");
        };
        return new Position.Context(source, selection, roster, task);
    }

    private static Position readPlace(Position.Context context, Lsn lsn, long anchor, ByteBuffer in) {
        byte kind = in.get();
        if (kind == CHANGE) {
            Coordinate at = new Coordinate(lsn, in.getInt(), Lsn.read(in), in.get());
            return new Position(context, new Cursor(at, anchor, in.getInt(), in.getInt()));
        }
        if (kind == READ && context.task() instanceof Position.Copying copy) {
            return new Position(context.with(copy.at(readKey(in))), new Cursor(Coordinate.after(lsn), anchor));
        }
        if (kind == BEFORE || kind == AFTER) {
            return new Position(
                    context, new Cursor(kind == AFTER ? Coordinate.after(lsn) : Coordinate.before(lsn), anchor));
        }
        throw new IllegalArgumentException("Unknown place");
    }

    private static ByteBuffer write(Cursor cursor, ByteBuffer out) {
        return out.put(cursor.at().sequence())
                .putLong(cursor.anchor())
                .putInt(cursor.tableId())
                .putInt(cursor.instanceId());
    }

    private static void write(Roster roster, ByteBuffer out) {
        write(roster.covering(), out);
        if (roster.ahead().count() == 0) {
            out.put(NONE_AHEAD);
        } else {
            write(roster.ahead(), out.put(SOME_AHEAD));
            roster.horizon().write(out);
        }
    }

    private static Roster readRoster(ByteBuffer in) {
        Roster.Group covering = readGroup(in);
        return switch (in.get()) {
            case NONE_AHEAD -> new Roster(covering, Roster.Group.EMPTY, Lsn.ZERO);
            case SOME_AHEAD -> new Roster(covering, readGroup(in), Lsn.read(in));
            default -> throw new IllegalArgumentException("Unknown roster");
        };
    }

    private static void write(Roster.Group group, ByteBuffer out) {
        write(group.ids(), out);
        out.putLong(group.names().sum()).putLong(group.pairs().sum());
    }

    private static Roster.Group readGroup(ByteBuffer in) {
        Digest ids = readDigest(in);
        if (ids.count() < 0) {
            throw new IllegalArgumentException("Negative count");
        }
        return new Roster.Group(ids, new Digest(ids.count(), in.getLong()), new Digest(ids.count(), in.getLong()));
    }

    private static void write(Digest digest, ByteBuffer out) {
        out.putInt(digest.count()).putLong(digest.sum());
    }

    private static Digest readDigest(ByteBuffer in) {
        return new Digest(in.getInt(), in.getLong());
    }

    private static Cursor readCursor(ByteBuffer in) {
        byte[] sequence = new byte[Coordinate.BYTES];
        in.get(sequence);
        return new Cursor(Coordinate.ofSequence(sequence), in.getLong(), in.getInt(), in.getInt());
    }

    private static void write(List<Integer> ids, ByteBuffer out) {
        out.putChar((char) ids.size());
        ids.forEach(out::putInt);
    }

    private static List<Integer> readIds(ByteBuffer in) {
        return Stream.generate(in::getInt).limit(in.getChar()).toList();
    }

    private static int size(Key key) {
        int size = 1;
        for (ByteString part : key.parts()) {
            size += Character.BYTES + part.size();
        }
        return size;
    }

    private static ByteBuffer write(Key key, ByteBuffer out) {
        out.put((byte) key.parts().size());
        for (ByteString part : key.parts()) {
            part.copyTo(out.putChar((char) part.size()));
        }
        return out;
    }

    private static Key readKey(ByteBuffer in) {
        return new Key(Stream.generate(() -> ByteString.copyFrom(in, in.getChar()))
                .limit(in.get())
                .toList());
    }

    private static byte[] seal(ByteBuffer out) {
        byte[] bytes = new byte[out.position() + CHECKSUM_BYTES];
        int length = out.position();
        out.get(0, bytes, 0, length);
        int checksum = checksum(bytes, length);
        ByteBuffer.wrap(bytes, length, CHECKSUM_BYTES)
                .put((byte) (checksum >> 16))
                .putChar((char) checksum);
        return BASE64.encode(bytes);
    }

    private static ByteBuffer open(String part) {
        byte[] bytes = Base64.getUrlDecoder().decode(part);
        int length = bytes.length - CHECKSUM_BYTES;
        ByteBuffer stated = ByteBuffer.wrap(bytes, length, CHECKSUM_BYTES);
        if (((stated.get() & 0xFF) << 16 | stated.getChar()) != checksum(bytes, length)) {
            throw new IllegalArgumentException("Wrong checksum");
        }
        return ByteBuffer.wrap(bytes, 0, length);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue() & 0xFFFFFF;
    }

    private static String text(byte[] ascii) {
        return new String(ascii, StandardCharsets.ISO_8859_1);
    }

    private static TailraceException invalid(String why) {
        return new TailraceException(
                ERROR_REASON_INVALID_POSITION,
                "The position is malformed: " + why + ". Pass it exactly as Tailrace gave it, or start from an LSN, a"
                        + " time, earliest, now or snapshot.");
    }
}
