package dev.tailrace.service.records;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.Absent;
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
import java.util.Optional;

/** Reads a subscription's messages as a client does. Not thread-safe. */
public final class EntryReader {
    /** The fragments of one change are kept up to this size together. Values past it count as unavailable. */
    public static final int MAX_LARGE_BYTES = 1 << 20;

    private static final Value UNAVAILABLE = Messages.absent(Absent.ABSENT_UNAVAILABLE);

    private final Map<Integer, TableSchema> schemas = new HashMap<>();
    private final Map<Integer, ByteString> pieces = new HashMap<>();

    /** A batch without its transactions, and their changes. */
    public record Read(Batch progress, List<Entry> entries) {}

    /** Returns nothing for a message that is not a batch. */
    public Optional<Read> read(byte[] frame) {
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
        ByteString held = pieces.remove(fragment.getId());
        ByteString before = fragment.getFirst() ? ByteString.EMPTY : held;
        int others = pieces.values().stream().mapToInt(ByteString::size).sum();
        if (before != null && others + before.size() + fragment.getData().size() <= MAX_LARGE_BYTES) {
            pieces.put(fragment.getId(), before.concat(fragment.getData()));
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
            return UNAVAILABLE;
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
