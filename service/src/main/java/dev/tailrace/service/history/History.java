package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import com.google.protobuf.ByteString;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.archive.Erasures;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Streams;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.EraseRowRequest;
import dev.tailrace.v1.EraseRowResponse;
import dev.tailrace.v1.GetHistoryRequest;
import dev.tailrace.v1.GetHistoryResponse;
import dev.tailrace.v1.GetRowAsOfRequest;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.ListArchiveRequest;
import dev.tailrace.v1.ListArchiveResponse;
import dev.tailrace.v1.Transaction;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Answers questions about the past, and erases it on request. Any thread may call it. */
public final class History {
    private static final int BATCH_BYTES = 512 * 1024;

    /** A commit time can be rounded up by this much. */
    private static final int DATETIME_ROUNDING_MILLIS = 3;

    private final BiFunction<Caller, String, Source> sources;
    private final StateDatabase state;
    private final Subjects subjects;
    private final Streams streams;
    private final Limits limits;

    /** The last argument gives the changed-by column of a source's table. */
    public History(
            BiFunction<Caller, String, Source> sources,
            StateDatabase state,
            Streams streams,
            Limits limits,
            BiFunction<String, TableName, Optional<String>> changedBy) {
        this.sources = sources;
        this.state = state;
        this.streams = streams;
        this.limits = limits;
        subjects = new Subjects(state, changedBy);
    }

    public Multi<GetHistoryResponse> history(Caller caller, GetHistoryRequest request) {
        Optional<Instant> from =
                Optional.of(request).filter(GetHistoryRequest::hasFrom).map(asked -> Messages.instant(asked.getFrom()));
        Optional<Instant> until = Optional.of(request)
                .filter(GetHistoryRequest::hasUntil)
                .map(asked -> Messages.instant(asked.getUntil()));
        if (from.flatMap(start -> until.filter(start::isAfter)).isPresent()) {
            throw new TailraceException(ERROR_REASON_INVALID_REQUEST, "The end time is before the start time.");
        }
        return find(caller, request.getSource(), request.getTable()).onItem().transformToMulti(subject -> {
            Optional<ByteString> key = Optional.of(request.getKeyList())
                    .filter(typed -> !typed.isEmpty())
                    .map(subject::key);
            Timeline timeline = timeline(caller, subject, key, from, until);
            Projection projection = new Projection(subject, request.getColumnsList());
            Set<Integer> introduced = new HashSet<>();
            return Multi.createBy()
                    .concatenating()
                    .streams(List.of(
                            timeline.read()
                                    .invoke(() -> Streams.requireUnexpired(caller.expires()))
                                    .onItem()
                                    .transformToMultiAndConcatenate(part ->
                                            Multi.createFrom().iterable(messages(part, projection, introduced))),
                            Uni.createFrom()
                                    .deferred(timeline::coverage)
                                    .map(coverage -> GetHistoryResponse.newBuilder()
                                            .setCoverage(coverage)
                                            .build())
                                    .toMulti()));
        });
    }

    private static List<GetHistoryResponse> messages(
            List<Entry> entries, Projection projection, Set<Integer> introduced) {
        List<GetHistoryResponse> messages = new ArrayList<>();
        Batch.Builder batch = Batch.newBuilder();
        Transaction.@Nullable Builder transaction = null;
        int bytes = 0;
        for (Entry entry : entries.stream()
                .flatMap(each -> projection.apply(each).stream())
                .toList()) {
            if (introduced.add(entry.schema().getId())) {
                messages.add(GetHistoryResponse.newBuilder()
                        .setSchema(entry.schema())
                        .build());
            }
            if (bytes > BATCH_BYTES) {
                messages.add(GetHistoryResponse.newBuilder().setBatch(batch).build());
                batch = Batch.newBuilder();
                transaction = null;
                bytes = 0;
            }
            String lsn = entry.at().lsn().toString();
            if (transaction == null || !transaction.getLsn().equals(lsn)) {
                transaction =
                        batch.addTransactionsBuilder().setLsn(lsn).setCommitTime(Messages.timestamp(entry.committed()));
            }
            transaction.addChanges(entry.change());
            bytes += entry.change().getSerializedSize();
        }
        if (transaction != null) {
            messages.add(GetHistoryResponse.newBuilder().setBatch(batch).build());
        }
        return messages;
    }

    public Uni<GetRowAsOfResponse> asOf(Caller caller, GetRowAsOfRequest request) {
        Uni<Subject> found = find(caller, request.getSource(), request.getTable());
        if (!request.hasTime()) {
            throw new TailraceException(ERROR_REASON_INVALID_REQUEST, "A time is required.");
        }
        Instant time = Messages.instant(request.getTime());
        return found.chain(subject -> asOf(caller, subject, subject.key(request.getKeyList()), time, Optional.empty()));
    }

    /** Only an unbroken run of spans can tell, so where there are several, the one that has the time is read again alone. */
    private Uni<GetRowAsOfResponse> asOf(
            Caller caller, Subject subject, ByteString key, Instant time, Optional<List<CoveredSpan>> only) {
        Optional<Instant> from = only.map(run -> Coverages.start(run.get(0)));
        Timeline timeline = timeline(
                caller,
                subject,
                Optional.of(key),
                from,
                only.map(run -> Coverages.end(run.get(run.size() - 1)).plusMillis(1)));
        Projection projection = new Projection(subject, List.of());
        AsOf row = new AsOf(time);
        return timeline.read()
                .invoke(entries ->
                        entries.forEach(entry -> projection.apply(entry).ifPresent(row::add)))
                .onItem()
                .ignoreAsUni()
                .chain(timeline::coverage)
                .chain(coverage -> {
                    Optional<List<CoveredSpan>> run = Coverages.runs(coverage.getSpansList()).stream()
                            .filter(spans -> Coverages.holds(spans, time, time))
                            .findFirst();
                    Instant oldest = from.or(() -> subject.spans().stream()
                                    .findFirst()
                                    .map(span -> span.from().time()))
                            .orElse(Instant.MAX);
                    boolean alone = run.filter(spans -> (only.isPresent() || spans.size() == coverage.getSpansCount())
                                    && !Coverages.start(spans.get(0)).isAfter(oldest))
                            .isPresent();
                    if (run.isPresent() && !alone) {
                        return asOf(caller, subject, key, time, run);
                    }
                    boolean erased =
                            coverage.hasErasedThrough() && !time.isAfter(Messages.instant(coverage.getErasedThrough()));
                    GetRowAsOfResponse.Builder answer = erased
                            ? AsOf.unknown("The row's history of that time was erased.")
                            : run.isEmpty()
                                    ? AsOf.unknown("No span that holds every operation covers that time.")
                                    : row.answer();
                    return Steps.just(answer.setCoverage(coverage).build());
                });
    }

    public Uni<ListArchiveResponse> archive(Caller caller, ListArchiveRequest request) {
        Source source = sources.apply(caller, request.getSource());
        Grants grants = caller.administers(source.name()) ? Grants.ALL : caller.grants(source.name());
        return subjects.archived(source, grants).map(all -> {
            ListArchiveResponse.Builder response = ListArchiveResponse.newBuilder();
            all.forEach(subject -> response.addTables(Coverages.of(
                    subject,
                    subject.spans().stream().map(subject::describe).toList(),
                    Optional.empty(),
                    Optional.empty())));
            return response.build();
        });
    }

    /** Commit times are on the source's clock, so that clock says how far "up to now" reaches. */
    public Uni<EraseRowResponse> erase(Caller caller, EraseRowRequest request) {
        Source source = sources.apply(caller, request.getSource());
        caller.requireAdmin(source.name());
        return subjects.find(source, Grants.ALL, request.getTable()).chain(subject -> {
            ByteString key = subject.key(request.getKeyList());
            return source.loop()
                    .call(() -> source.read(CaptureSession::now))
                    .map(now -> now.plusMillis(DATETIME_ROUNDING_MILLIS).truncatedTo(ChronoUnit.MILLIS))
                    .chain(through -> state.run(sql -> Erasures.erase(sql, subject.keys(), key, through, caller.name()))
                            .map(removed -> EraseRowResponse.newBuilder()
                                    .setRemovedChanges(removed)
                                    .setErasedThrough(Messages.timestamp(through))
                                    .build()));
        });
    }

    private Uni<Subject> find(Caller caller, String sourceName, String table) {
        Source source = sources.apply(caller, sourceName);
        return subjects.find(source, caller.grants(source.name()), table);
    }

    private Timeline timeline(
            Caller caller, Subject subject, Optional<ByteString> key, Optional<Instant> from, Optional<Instant> until) {
        return new Timeline(
                subject,
                state,
                request -> streams.serve(
                        new Subscription(subject.source(), request, Grants.ALL, limits),
                        "history for " + caller,
                        caller.expires()),
                key,
                from,
                until);
    }
}
