package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;

import dev.tailrace.service.archive.LargeValues;
import dev.tailrace.service.archive.Span;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragment;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.GetHistoryResponse;
import dev.tailrace.v1.Transaction;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Turns the parts of one timeline into messages, one part at a time. */
final class Responses {
    private static final int BATCH_BYTES = 512 * 1024;

    private final StateDatabase state;
    private final Projection projection;
    private final LeftOut leftOut;
    private final Set<Integer> introduced = new HashSet<>();

    Responses(StateDatabase state, Projection projection, LeftOut leftOut) {
        this.state = state;
        this.projection = projection;
        this.leftOut = leftOut;
    }

    /** It ends with a batch, if only to say that the search goes on. A change with fragments is the first of its batch. */
    Multi<GetHistoryResponse> of(Timeline.Part part) {
        List<Multi<GetHistoryResponse>> messages = new ArrayList<>();
        Batch.Builder batch = Batch.newBuilder();
        int bytes = 0;
        for (Entry entry : part.entries().stream()
                .flatMap(each -> projection.apply(each).stream())
                .toList()) {
            if (introduced.add(entry.schema().getId())) {
                messages.add(one(GetHistoryResponse.newBuilder().setSchema(entry.schema())));
            }
            List<Fragmented> large = entry.large();
            boolean fragments = !large.isEmpty() && part.archive().isPresent();
            if (bytes > (fragments ? 0 : BATCH_BYTES)) {
                messages.add(one(GetHistoryResponse.newBuilder().setBatch(batch)));
                batch = Batch.newBuilder();
                bytes = 0;
            }
            if (fragments) {
                large.forEach(value -> messages.add(fragments(part.archive().orElseThrow(), entry, value)));
            }
            Change change = large.isEmpty() || fragments ? entry.change() : leftOut.from(entry.change());
            transaction(batch, entry).addChanges(change);
            bytes += change.getSerializedSize();
        }
        messages.add(one(GetHistoryResponse.newBuilder().setBatch(batch)));
        return Multi.createFrom().iterable(messages).onItem().transformToMultiAndConcatenate(each -> each);
    }

    private static Transaction.Builder transaction(Batch.Builder batch, Entry entry) {
        String lsn = entry.at().lsn().toString();
        int last = batch.getTransactionsCount() - 1;
        return last >= 0 && batch.getTransactionsBuilder(last).getLsn().equals(lsn)
                ? batch.getTransactionsBuilder(last)
                : batch.addTransactionsBuilder().setLsn(lsn).setCommitTime(Messages.timestamp(entry.committed()));
    }

    private Multi<GetHistoryResponse> fragments(Span span, Entry entry, Fragmented value) {
        AtomicLong sent = new AtomicLong();
        return Multi.createBy()
                .repeating()
                .uni(() -> state.run(sql -> LargeValues.read(sql, span, entry, value, sent.get()))
                        .map(piece -> piece.orElseThrow(() -> new TailraceException(
                                ERROR_REASON_POSITION_EXPIRED,
                                "A purge or an erasure overtook the reading of a large value. Ask again.")))
                        .map(data -> GetHistoryResponse.newBuilder()
                                .setFragment(Fragment.newBuilder()
                                        .setId(value.getId())
                                        .setFirst(sent.getAndAdd(data.size()) == 0)
                                        .setData(data))
                                .build()))
                .whilst(message -> sent.get() < value.getLength());
    }

    private static Multi<GetHistoryResponse> one(GetHistoryResponse.Builder message) {
        return Multi.createFrom().item(message.build());
    }
}
