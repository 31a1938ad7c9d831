package dev.tailrace.service.net;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.tailrace.service.capture.Row;
import dev.tailrace.service.capture.RowAddress;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.encoding.Envelope;
import dev.tailrace.service.encoding.Slot;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Key;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes in a private temporary file, to be read back in order and by offset. Its methods block. Not thread-safe.
 */
final class Spill implements AutoCloseable {
    private final Path file;
    private final DataOutputStream appender;
    private final RandomAccessFile reader;
    private final List<Instance> instances = new ArrayList<>();
    private final Map<Instance, Integer> instanceIndexes = new HashMap<>();
    private @Nullable DataInputStream scanner;
    private long size;
    private long scanned;

    Spill(Path file) throws IOException {
        this.file = file;
        appender = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 65_536));
        reader = new RandomAccessFile(file.toFile(), "r");
    }

    record Keyed(String key, EncodedChange change) {}

    /** Returns the change's offset. */
    long append(String key, EncodedChange change) throws IOException {
        ByteString.Output record = ByteString.newOutput(change.bytes().size() + 256);
        CodedOutputStream out = CodedOutputStream.newInstance(record, 256);
        out.writeStringNoTag(key);
        out.writeUInt32NoTag(instanceIndexes.computeIfAbsent(change.instance(), added -> {
            instances.add(added);
            return instances.size() - 1;
        }));
        out.writeByteArrayNoTag(change.at().sequence());
        out.writeFixed64NoTag(change.envelope().anchor());
        out.writeBytesNoTag(change.envelope().fields());
        out.writeBytesNoTag(change.bytes());
        for (Slot slot : change.slots()) {
            out.writeUInt32NoTag(slot.id());
            out.writeUInt32NoTag(((RowAddress.InLog) slot.row()).at().operation());
            out.writeUInt32NoTag(slot.column());
            out.writeUInt64NoTag(slot.value().bytes());
        }
        out.flush();
        appender.writeInt(record.size());
        record.writeTo(appender);
        long offset = size;
        size += Integer.BYTES + record.size();
        return offset;
    }

    /** The offset of the change that {@link #next} returns. */
    long offset() {
        return scanned;
    }

    boolean hasNext() {
        return scanned < size;
    }

    /** Nothing may be appended after the first call. */
    Keyed next() throws IOException {
        if (scanner == null) {
            appender.close();
            scanner = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 65_536));
        }
        byte[] record = new byte[scanner.readInt()];
        scanner.readFully(record);
        scanned += Integer.BYTES + record.length;
        return decode(record);
    }

    /** For a change that {@link #next} has passed. */
    EncodedChange at(long offset) throws IOException {
        byte[] length = new byte[Integer.BYTES];
        reader.seek(offset);
        reader.readFully(length);
        byte[] record = new byte[ByteBuffer.wrap(length).getInt()];
        reader.readFully(record);
        return decode(record).change();
    }

    private Keyed decode(byte[] record) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(record);
        String key = in.readString();
        Instance instance = instances.get(in.readUInt32());
        Coordinate at = Coordinate.ofSequence(in.readByteArray());
        Envelope envelope = new Envelope(at.lsn(), in.readFixed64(), in.readBytes());
        ByteString bytes = in.readBytes();
        List<Slot> slots = new ArrayList<>();
        while (!in.isAtEnd()) {
            slots.add(new Slot(
                    in.readUInt32(),
                    instance,
                    new RowAddress.InLog(at.withOperation(in.readUInt32())),
                    in.readUInt32(),
                    new Row.Deferred(in.readUInt64(), ByteString.EMPTY)));
        }
        return new Keyed(key, new EncodedChange(instance, envelope, at, Key.START, bytes, slots));
    }

    @Override
    public void close() throws IOException {
        try (appender;
                reader;
                DataInputStream open = scanner) {
            scanner = null;
        }
    }
}
