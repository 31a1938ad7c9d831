package dev.tailrace.client.internal.decode;

import static dev.tailrace.v1.Transaction.BEGIN_TIME_FIELD_NUMBER;
import static dev.tailrace.v1.Transaction.CHANGES_FIELD_NUMBER;
import static dev.tailrace.v1.Transaction.COMMIT_TIME_FIELD_NUMBER;
import static dev.tailrace.v1.Transaction.ID_FIELD_NUMBER;
import static dev.tailrace.v1.Transaction.LSN_FIELD_NUMBER;
import static dev.tailrace.v1.Transaction.POSITION_PART_FIELD_NUMBER;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.TableSchema;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.Transaction;
import dev.tailrace.v1.Started;
import dev.tailrace.v1.SubscribeResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Decodes the responses of one call. Schemas and fragments last no longer than the call, and neither does this. */
public final class StreamDecoder {
    private final String endpoint;
    private final Fragments fragments = new Fragments();
    private final ChangeReader reader = new ChangeReader(fragments);

    public StreamDecoder(String endpoint) {
        this.endpoint = endpoint;
    }

    /** Returns nothing for a fragment, or for a kind of message that this version does not know. */
    public Optional<Event> decode(byte[] response) {
        try {
            List<Wire> batchParts = new ArrayList<>();
            SubscribeResponse.Builder other = SubscribeResponse.newBuilder();
            new Wire(response, 0).split(SubscribeResponse.BATCH_FIELD_NUMBER, batchParts, other);
            return batchParts.isEmpty() ? other(other.build()) : Optional.of(new Event.Data(batch(batchParts)));
        } catch (InvalidProtocolBufferException | RuntimeException e) {
            throw new TailraceException(
                    "PROTOCOL_ERROR",
                    "%s sent a message that this SDK cannot read (%s). Check that their versions match."
                            .formatted(endpoint, e.getMessage()),
                    null,
                    e);
        }
    }

    private Optional<Event> other(SubscribeResponse response) {
        if (response.hasStarted()) {
            Started started = response.getStarted();
            return Optional.of(new Event.Began(
                    endpoint,
                    Messages.position(started.getPosition()),
                    Messages.duration(started.getHeartbeatInterval())));
        }
        if (response.hasSchema()) {
            TableSchema schema = Messages.schema(response.getSchema());
            reader.define(response.getSchema().getId(), schema);
            return Optional.of(new Event.Schema(schema));
        }
        if (response.hasFragment()) {
            fragments.add(response.getFragment());
        }
        return Optional.empty();
    }

    private Batch batch(List<Wire> parts) throws InvalidProtocolBufferException {
        List<Wire> transactions = new ArrayList<>();
        var header = dev.tailrace.v1.Batch.newBuilder();
        for (Wire part : parts) {
            part.split(dev.tailrace.v1.Batch.TRANSACTIONS_FIELD_NUMBER, transactions, header);
        }
        List<Change> changes = new ArrayList<>();
        for (Wire in : transactions) {
            WireOrigin.Shared shared = transaction(in.fork(), header.getPositionPrefix());
            while (in.hasMore()) {
                int tag = in.tag();
                if (Wire.field(tag) == CHANGES_FIELD_NUMBER) {
                    changes.add(reader.read(in.bytes(), shared));
                } else {
                    in.skip(tag);
                }
            }
        }
        if (!changes.isEmpty()) {
            fragments.clear();
            if (header.getPosition().isEmpty()) {
                throw new IllegalArgumentException("a batch has changes but no position");
            }
        }
        return Messages.batch(header, Collections.unmodifiableList(changes));
    }

    private static WireOrigin.Shared transaction(Wire in, String batchPrefix) {
        Lsn lsn = Lsn.ZERO;
        String id = null;
        Instant begin = null;
        Instant commit = null;
        String part = "";
        while (in.hasMore()) {
            int tag = in.tag();
            switch (Wire.field(tag)) {
                case LSN_FIELD_NUMBER -> lsn = new Lsn(in.string());
                case ID_FIELD_NUMBER -> id = ValueText.hex(in.bytes());
                case BEGIN_TIME_FIELD_NUMBER -> begin = instant(in.message());
                case COMMIT_TIME_FIELD_NUMBER -> commit = instant(in.message());
                case POSITION_PART_FIELD_NUMBER -> part = in.string();
                default -> in.skip(tag);
            }
        }
        return new WireOrigin.Shared(new Transaction(lsn, id, begin, commit), batchPrefix, part);
    }

    private static Instant instant(Wire in) {
        long seconds = 0;
        long nanos = 0;
        while (in.hasMore()) {
            int tag = in.tag();
            switch (Wire.field(tag)) {
                case Timestamp.SECONDS_FIELD_NUMBER -> seconds = in.varint();
                case Timestamp.NANOS_FIELD_NUMBER -> nanos = in.varint();
                default -> in.skip(tag);
            }
        }
        return Instant.ofEpochSecond(seconds, nanos);
    }
}
