package dev.tailrace.service.history;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import com.google.protobuf.ByteString;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.archive.Archiver;
import dev.tailrace.service.archive.Erasures;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.Leases;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Streams;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.EraseRowRequest;
import dev.tailrace.v1.EraseRowResponse;
import dev.tailrace.v1.GetHistoryRequest;
import dev.tailrace.v1.GetHistoryResponse;
import dev.tailrace.v1.GetRowAsOfRequest;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.ListArchiveRequest;
import dev.tailrace.v1.ListArchiveResponse;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Answers questions about the past, and erases it on request. Any thread may call it. */
public final class History {

    /** A commit time can be rounded up by this much. */
    private static final int DATETIME_ROUNDING_MILLIS = 3;

    private final BiFunction<Caller, String, Source> sources;
    private final StateDatabase state;
    private final Leases leases;
    private final Subjects subjects;
    private final Streams streams;
    private final Limits limits;

    /** The last argument gives the changed-by column of a source's table. */
    public History(
            BiFunction<Caller, String, Source> sources,
            StateDatabase state,
            Leases leases,
            Streams streams,
            Limits limits,
            BiFunction<String, TableName, Optional<String>> changedBy) {
        this.sources = sources;
        this.state = state;
        this.leases = leases;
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
            LeftOut leftOut = new LeftOut();
            Responses responses = new Responses(state, projection, leftOut);
            return Multi.createBy()
                    .concatenating()
                    .streams(List.of(
                            Multi.createFrom()
                                    .item(GetHistoryResponse.newBuilder()
                                            .setOutline(projection.outline())
                                            .setBatch(Batch.getDefaultInstance())
                                            .build()),
                            timeline.read(until)
                                    .onItem()
                                    .transformToMultiAndConcatenate(responses::of)
                                    .invoke(() -> Streams.requireUnexpired(caller.expires())),
                            Uni.createFrom()
                                    .deferred(() -> timeline.coverage(projection.asked()))
                                    .map(coverage -> GetHistoryResponse.newBuilder()
                                            .setCoverage(leftOut.told(coverage))
                                            .build())
                                    .toMulti()));
        });
    }

    public Uni<GetRowAsOfResponse> asOf(Caller caller, GetRowAsOfRequest request) {
        Uni<Subject> found = find(caller, request.getSource(), request.getTable());
        if (!request.hasTime()) {
            throw new TailraceException(ERROR_REASON_INVALID_REQUEST, "A time is required.");
        }
        Instant time = Messages.instant(request.getTime());
        Optional<Instant> next = Optional.of(time.truncatedTo(ChronoUnit.MILLIS).plusMillis(1));
        return found.chain(subject -> {
            Timeline timeline = timeline(
                    caller,
                    subject,
                    Optional.of(subject.key(request.getKeyList())),
                    Optional.empty(),
                    Optional.empty());
            Projection projection = new Projection(subject, request.getColumnsList());
            AsOf row = new AsOf(time, subject.hasUniqueKey());
            return timeline.read(next)
                    .invoke(part -> {
                        part.begins().ifPresent(row::enter);
                        part.entries().forEach(entry -> row.add(projection.cut(entry)));
                    })
                    .onItem()
                    .ignoreAsUni()
                    .chain(() -> timeline.coverage(List.of()))
                    .chain(coverage ->
                            timeline.wasPurgedMeanwhile() ? asOf(caller, request) : Steps.just(row.answer(coverage)));
        });
    }

    public Uni<ListArchiveResponse> archive(Caller caller, ListArchiveRequest request) {
        Source source = sources.apply(caller, request.getSource());
        Grants grants = caller.administers(source.name()) ? Grants.ALL : caller.grants(source.name());
        return subjects.archived(source, grants).map(all -> {
            ListArchiveResponse.Builder response = ListArchiveResponse.newBuilder();
            all.forEach(subject -> response.addTables(subject.coverage(
                    subject.spans().stream().map(subject::describe).toList(),
                    List.of(),
                    Optional.empty(),
                    Optional.empty())));
            return response.build();
        });
    }

    /** Commit times are on the source's clock, so that clock says how far "up to now" reaches. */
    public Uni<EraseRowResponse> erase(Caller caller, EraseRowRequest request) {
        Source source = sources.apply(caller, request.getSource());
        caller.requireAdmin(source.name());
        String lease = Archiver.group(source);
        return subjects.find(source, Grants.ALL, request.getTable()).chain(subject -> {
            ByteString key = subject.key(request.getKeyList());
            return source.loop()
                    .call(() -> source.read(CaptureSession::now))
                    .map(now -> now.plusMillis(DATETIME_ROUNDING_MILLIS).truncatedTo(ChronoUnit.MILLIS))
                    .call(() -> leases.ensure(lease))
                    .chain(through -> state.run(sql -> sql.inTransaction(() -> leases.holdOff(sql, lease)
                            .chain(() -> Erasures.erase(
                                    sql, subject.schema(), subject.keys(), key, through, caller.name())))));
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
                new Recent(
                        subject,
                        (request, grants) -> streams.serve(
                                new Subscription(subject.source(), request, grants, limits).asRecorded(),
                                "history for " + caller,
                                caller.expires())),
                key,
                from,
                until);
    }
}
