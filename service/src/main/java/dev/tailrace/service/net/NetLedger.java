package dev.tailrace.service.net;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.Value;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.type.ByteArrayDataType;
import org.h2.mvstore.type.StringDataType;

/**
 * Nets the changes of a range on disk, so that memory does not depend on the number of keys. The changes go to a file in
 * order, and an index says where each key's first and last are. Its methods block, and may be called on any thread.
 */
final class NetLedger {
    private static final int CACHE_MEGABYTES = 4;
    private static final int WRITE_BUFFER_BYTES = 4 << 20;

    private final Path folder;
    private final Spill spill;
    private final MVStore store;
    private final MVMap<String, byte[]> index;
    private boolean closed;

    /** Where a key's changes are, and the source ids of the columns that they set. */
    private record Entry(long first, long last, BitSet changed) {
        static Entry of(byte[] bytes) {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            return new Entry(in.getLong(), in.getLong(), BitSet.valueOf(in));
        }

        byte[] bytes() {
            byte[] bits = changed.toByteArray();
            return ByteBuffer.allocate(2 * Long.BYTES + bits.length)
                    .putLong(first)
                    .putLong(last)
                    .put(bits)
                    .array();
        }
    }

    NetLedger() throws IOException {
        folder = Files.createTempDirectory("tailrace-net-");
        spill = new Spill(folder.resolve("changes"));
        store = new MVStore.Builder()
                .fileName(folder.resolve("keys").toString())
                .cacheSize(CACHE_MEGABYTES)
                .autoCommitDisabled()
                .open();
        store.setRetentionTime(0);
        store.setVersionsToKeep(0);
        index = store.openMap(
                "keys",
                new MVMap.Builder<String, byte[]>()
                        .keyType(StringDataType.INSTANCE)
                        .valueType(ByteArrayDataType.INSTANCE));
    }

    synchronized void add(List<EncodedChange> changes) throws IOException {
        for (EncodedChange encoded : changes) {
            Change change = encoded.decode();
            String key = key(encoded.instance(), change);
            long offset = spill.append(key, encoded);
            byte[] known = index.get(key);
            Entry entry = known == null ? new Entry(offset, offset, new BitSet()) : Entry.of(known);
            List<Column> columns = encoded.instance().columns();
            (change.getOperation() == Operation.OPERATION_UPDATE
                            ? change.getChangedList().stream().map(columns::get)
                            : columns.stream())
                    .forEach(column -> entry.changed().set(column.sourceId()));
            index.put(key, new Entry(entry.first(), offset, entry.changed()).bytes());
            if (store.getUnsavedMemory() > WRITE_BUFFER_BYTES) {
                store.commit();
            }
        }
    }

    /** The next net changes after a coordinate, in the order of each key's last change; none once all are taken. */
    synchronized List<EncodedChange> take(Coordinate after, int bytes) throws IOException {
        List<EncodedChange> taken = new ArrayList<>();
        long weight = 0;
        while (weight < bytes && spill.hasNext()) {
            long offset = spill.offset();
            Spill.Keyed next = spill.next();
            EncodedChange change = next.change();
            if (!change.at().isAfter(after)) {
                continue;
            }
            Entry entry = Entry.of(requireNonNull(index.get(next.key())));
            if (entry.last() == offset) {
                Optional<EncodedChange> net = entry.first() == offset
                        ? Optional.of(change)
                        : NetEffect.of(spill.at(entry.first()), change, entry.changed());
                net.ifPresent(taken::add);
                weight += net.map(EncodedChange::weight).orElse(0);
            }
        }
        return taken;
    }

    /** Keys that a collation holds equal count as two here. The old one is deleted before the new one is inserted. */
    private static String key(Instance instance, Change change) {
        List<Value> image = change.getAfterCount() > 0 ? change.getAfterList() : change.getBeforeList();
        StringBuilder key = new StringBuilder().append(instance.tableId()).append(':');
        for (int column : instance.shape().key()) {
            Value value = image.get(column);
            // Integers in their own order keep the index's writes together, as most keys ascend.
            key.append(
                    value.hasInteger()
                            ? HexFormat.of().toHexDigits(value.getInteger()) + ":"
                            : value.getSerializedSize() + "="
                                    + value.toByteString().toString(StandardCharsets.ISO_8859_1));
        }
        return key.toString();
    }

    synchronized void close() throws IOException {
        if (!closed) {
            closed = true;
            store.closeImmediately();
            spill.close();
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
