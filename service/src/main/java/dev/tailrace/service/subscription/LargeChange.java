package dev.tailrace.service.subscription;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_VALUE_TOO_LARGE;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.encoding.Slot;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.segment.AnchorLost;
import dev.tailrace.service.source.Source;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragment;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.Value;
import io.smallrye.mutiny.Uni;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A change whose large values go ahead of it as fragments. Values that stayed in the database are fetched one slice for
 * each fragment, so none is ever held whole.
 */
final class LargeChange {
    /** Of a change that is too large for a batch, values up to this size stay in it. */
    private static final int KEPT_BYTES = 256;

    private final Source source;
    private final EncodedChange original;
    private final Change.Builder change;
    private final Deque<Slot> deferred = new ArrayDeque<>();
    private final Deque<Fragment> inline = new ArrayDeque<>();
    private final Map<Integer, Long> lengths = new HashMap<>();
    private Hasher hash = Hashing.sha256().newHasher();
    private long offset;

    LargeChange(Source source, EncodedChange original, int batchBytes, long maxValueBytes, String position) {
        this.source = source;
        this.original = original;
        change = original.decode().toBuilder();
        Set<Integer> wanted = Stream.concat(change.getBeforeList().stream(), change.getAfterList().stream())
                .map(value -> value.getFragmented().getId())
                .collect(Collectors.toSet());
        original.slots().stream().filter(slot -> wanted.contains(slot.id())).forEach(deferred::add);
        deferred.forEach(slot -> requireWithin(slot, maxValueBytes, position));
        if (original.bytes().size() > batchBytes) {
            replaceValues(this::moveOut);
        }
    }

    static boolean isLarge(EncodedChange change, int batchBytes) {
        return !change.slots().isEmpty() || change.bytes().size() > batchBytes;
    }

    private static void requireWithin(Slot slot, long limit, String position) {
        if (slot.value().bytes() > limit) {
            Instance instance = slot.instance();
            throw TailraceException.ofTable(
                    ERROR_REASON_VALUE_TOO_LARGE,
                    instance.table(),
                    "Column %s of %s holds a value of %d bytes, over the limit of %d. Raise tailrace.max-value-size or select the other columns. The change is at position %s"
                            .formatted(
                                    instance.columns().get(slot.column()).name(),
                                    instance.table(),
                                    slot.value().bytes(),
                                    limit,
                                    position));
        }
    }

    private Value moveOut(Value value) {
        boolean text = value.hasText() || value.hasUtf16();
        if (value.getSerializedSize() <= KEPT_BYTES || !(text || value.hasBinary())) {
            return value;
        }
        ByteString data = value.hasText()
                ? ByteString.copyFrom(value.getText(), StandardCharsets.UTF_16LE)
                : text ? value.getUtf16() : value.getBinary();
        int id = original.slots().size() + inline.size() + 1;
        inline.add(Fragment.newBuilder().setId(id).setFirst(true).setData(data).build());
        lengths.put(id, (long) data.size());
        return Value.newBuilder()
                .setFragmented(Fragmented.newBuilder().setId(id).setText(text))
                .build();
    }

    boolean hasFragments() {
        return !inline.isEmpty() || !deferred.isEmpty();
    }

    /** Fails with {@link AnchorLost} if the value has gone or changed since its row was read. */
    Uni<Fragment> nextFragment(int bytes) {
        if (!inline.isEmpty()) {
            return Steps.just(inline.remove());
        }
        Slot slot = deferred.element();
        int unit = slot.instance().columns().get(slot.column()).type().kind() == ColumnType.Kind.TEXT ? 2 : 1;
        // Where a collation counts a surrogate pair as one character, a slice can be four batches long, and no more.
        int length = bytes;
        return source.readSlice(slot, offset, length, length * unit).map(found -> {
            byte[] data = found.orElseThrow(AnchorLost::new);
            Fragment fragment = Fragment.newBuilder()
                    .setId(slot.id())
                    .setFirst(offset == 0)
                    .setData(UnsafeByteOperations.unsafeWrap(data))
                    .build();
            lengths.merge(slot.id(), (long) data.length, Long::sum);
            offset += length;
            if (!slot.value().sha256().isEmpty()) {
                hash.putBytes(data);
            }
            if (data.length < length * unit) {
                finish(slot);
            }
            return fragment;
        });
    }

    private void finish(Slot slot) {
        ByteString expected = slot.value().sha256();
        if (!expected.isEmpty()
                && !expected.equals(ByteString.copyFrom(hash.hash().asBytes()))) {
            throw new AnchorLost();
        }
        deferred.remove();
        hash = Hashing.sha256().newHasher();
        offset = 0;
    }

    /** The change as it is sent once every fragment has been. */
    EncodedChange remainder() {
        replaceValues(value -> value.hasFragmented()
                ? Value.newBuilder()
                        .setFragmented(value.getFragmented().toBuilder()
                                .setLength(requireNonNull(
                                        lengths.get(value.getFragmented().getId()))))
                        .build()
                : value);
        return original.with(change.build());
    }

    private void replaceValues(UnaryOperator<Value> replacement) {
        for (int i = 0; i < change.getBeforeCount(); i++) {
            change.setBefore(i, replacement.apply(change.getBefore(i)));
        }
        for (int i = 0; i < change.getAfterCount(); i++) {
            change.setAfter(i, replacement.apply(change.getAfter(i)));
        }
    }
}
