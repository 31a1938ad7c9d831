package dev.tailrace.service.records;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragment;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Transaction;
import dev.tailrace.v1.Value;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads a subscription's messages as a client does. Not thread-safe. */
public final class EntryReader {
    /** The fragments of one change are kept up to this size together. A value past it stays fragmented in its entry. */
    public static final int MAX_LARGE_BYTES = 1 << 20;

    private final Map<Integer, TableSchema> schemas = new HashMap<>();
    private final Map<Integer, ByteString> pieces = new HashMap<>();
    private final Map<Integer, Long> passedOn = new HashMap<>();
    private Optional<Piece> overflow = Optional.empty();

    /** Part of a value that is too large to keep. One that starts at 0 replaces what came under its id before. */
    public record Piece(int id, long start, ByteString data) {}

    /** A batch without its transactions, and their changes. */
    public record Read(Batch progress, List<Entry> entries) {}

    /** What the last message gave of a value that is too large to keep. */
    public Optional<Piece> overflow() {
        return overflow;
    }

    /** Returns nothing for a message that is not a batch. */
    public Optional<Read> read(byte[] frame) {
        overflow = Optional.empty();
        SubscribeResponse message;
        try {
            message = SubscribeResponse.parseFrom(frame);
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException(impossible);
        }
        switch (message.getKindCase()) {
            case STARTED -> {}
            case SCHEMA ->
                schemas.put(
                        message.getSchema().getId(),
                        message.getSchema().toBuilder().clearId().build());
            case FRAGMENT -> keep(message.getFragment());
            case BATCH -> {
                return Optional.of(read(message.getBatch()));
            }
            case KIND_NOT_SET -> throw new IllegalStateException("An empty message");
        }
        return Optional.empty();
    }

    private void keep(Fragment fragment) {
        int id = fragment.getId();
        if (fragment.getFirst()) {
            pieces.remove(id);
            passedOn.remove(id);
        }
        ByteString data =
                Objects.requireNonNullElse(pieces.remove(id), ByteString.EMPTY).concat(fragment.getData());
        int others = pieces.values().stream().mapToInt(ByteString::size).sum();
        if (!passedOn.containsKey(id) && others + data.size() <= MAX_LARGE_BYTES) {
            pieces.put(id, data);
        } else if (!data.isEmpty()) {
            overflow = Optional.of(new Piece(id, passedOn.getOrDefault(id, 0L), data));
            passedOn.merge(id, (long) data.size(), Long::sum);
        }
    }

    private Read read(Batch batch) {
        List<Entry> entries = new ArrayList<>();
        for (Transaction transaction : batch.getTransactionsList()) {
            Instant committed = Messages.instant(transaction.getCommitTime());
            for (Change change : transaction.getChangesList()) {
                entries.add(new Entry(requireNonNull(schemas.get(change.getSchemaId())), committed, whole(change)));
            }
        }
        if (!entries.isEmpty()) {
            pieces.clear();
            passedOn.clear();
        }
        return new Read(batch.toBuilder().clearTransactions().build(), entries);
    }

    private Change whole(Change change) {
        if (!isFragmented(change.getBeforeList()) && !isFragmented(change.getAfterList())) {
            return change;
        }
        return change.toBuilder()
                .clearBefore()
                .clearAfter()
                .addAllBefore(change.getBeforeList().stream().map(this::whole).toList())
                .addAllAfter(change.getAfterList().stream().map(this::whole).toList())
                .build();
    }

    private static boolean isFragmented(List<Value> image) {
        for (Value value : image) {
            if (value.hasFragmented()) {
                return true;
            }
        }
        return false;
    }

    private Value whole(Value value) {
        if (!value.hasFragmented()) {
            return value;
        }
        ByteString data = pieces.get(value.getFragmented().getId());
        if (data == null) {
            return value;
        }
        if (!value.getFragmented().getText()) {
            return Value.newBuilder().setBinary(data).build();
        }
        String text = data.toString(StandardCharsets.UTF_16LE);
        return ByteString.copyFrom(text, StandardCharsets.UTF_16LE).equals(data)
                ? Value.newBuilder().setText(text).build()
                : Value.newBuilder().setUtf16(data).build();
    }
}
