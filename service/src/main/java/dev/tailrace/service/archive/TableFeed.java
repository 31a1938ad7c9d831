package dev.tailrace.service.archive;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CAPTURE_INTERRUPTED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_HISTORY_DIVERGED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_POSITION_EXPIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_BEHIND;

import com.google.protobuf.Empty;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.records.Entry;
import dev.tailrace.service.records.EntryReader;
import dev.tailrace.service.records.RowKeys;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Source;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Start;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One subscription to one table, as steps that say how far they reach and which capture instance they come from. The
 * archiver and row history both read through it, so they agree on what follows a span.
 */
public final class TableFeed {
    private final Source source;
    private final RowKeys keys;
    private final Function<Start, Multi<byte[]>> subscribe;
    private final EntryReader reader = new EntryReader();
    private volatile boolean started;
    private volatile boolean whole = true;
    private volatile String gap = "";

    /** A message, and the table as it was when that came. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Frame(byte[] bytes, Table table) {}

    /** A batch. The first has no entries, and stands at the start. */
    public record Step(List<Entry> entries, Batch progress, Cursor cursor, Table table) {
        public Instance instance() {
            return table.instanceAt(cursor.lsn());
        }
    }

    public TableFeed(Source source, RowKeys keys, Function<Start, Multi<byte[]>> subscribe) {
        this.source = source;
        this.keys = keys;
        this.subscribe = subscribe;
    }

    /** Why the steps do not join up with the span that they follow, or empty. It is settled by the first frame. */
    public String gap() {
        return gap;
    }

    public Multi<Frame> fromEarliest() {
        whole = false;
        return open(Start.newBuilder().setEarliest(Empty.getDefaultInstance()));
    }

    /** From a time, or from as early as the change tables reach. */
    public Multi<Frame> since(Instant time) {
        return open(Start.newBuilder().setTime(Messages.timestamp(time)))
                .onFailure(failure -> !started && TailraceException.isGap(failure))
                .recoverWithMulti(lost -> fromEarliest());
    }

    /** Whether the stream starts where it was asked to, and not just as early as it could. */
    public boolean isWhole() {
        return whole;
    }

    /** From a span's end, or else from what is left after it. A loss in the middle of the stream stays an error. */
    public Multi<Frame> after(Span span) {
        if (span.keys().tableId() != keys.tableId()) {
            return skip(span, "Another table has taken this name.");
        }
        return open(Start.newBuilder().setPosition(span.position()))
                .onFailure(TailraceException.class)
                .recoverWithMulti(failure -> loss((TailraceException) failure, span)
                        .filter(why -> !started)
                        .map(why -> skip(span, why))
                        .orElseGet(() -> Multi.createFrom().failure(failure)));
    }

    private Optional<String> loss(TailraceException failure, Span span) {
        Optional<String> restored =
                Optional.of("The database was restored, which undid some of the changes before this.");
        return switch (failure.reason()) {
            case ERROR_REASON_POSITION_EXPIRED -> Optional.of("Cleanup removed changes before they were archived.");
            case ERROR_REASON_CAPTURE_INTERRUPTED -> Optional.of("The table was not captured for a time.");
            case ERROR_REASON_HISTORY_DIVERGED -> restored;
            // A secondary that lags has no commit that is lower in the log and yet later in time.
            case ERROR_REASON_SOURCE_BEHIND ->
                restored.filter(why ->
                        source.tailer().head().committed().isAfter(span.to().time()));
            default -> Optional.empty();
        };
    }

    /** Goes on by time, since after a restore the change tables repeat what the span has. */
    private Multi<Frame> skip(Span span, String why) {
        gap = why;
        return since(span.to().time().plusMillis(1));
    }

    /** A subscription follows a table through a rename, and takes on another that gets the name. This does neither. */
    private Multi<Frame> open(Start.Builder start) {
        return subscribe.apply(start.build()).map(bytes -> {
            Table table = source.lastCatalog()
                    .flatMap(catalog -> catalog.table(keys.tableId()))
                    .filter(found -> found.name().toString().equals(keys.table()))
                    .orElseThrow(() -> new TailraceException(
                            ERROR_REASON_CAPTURE_INTERRUPTED,
                            keys.table() + " was renamed, or is no longer captured."));
            started = true;
            return new Frame(bytes, table);
        });
    }

    /** Decodes the frames, in order. Returns nothing for one that does not move the table on. */
    public Optional<Step> read(Frame frame) {
        return reader.read(frame.bytes())
                .filter(read -> !read.progress().getPosition().isEmpty())
                .map(read -> new Step(
                        read.entries(),
                        read.progress(),
                        PositionFormat.parse(read.progress().getPosition()).cursor(),
                        frame.table()))
                .filter(step -> !step.entries().isEmpty()
                        || step.table().covers(step.cursor().lsn()));
    }

    /** What the frame that was read last gave of a value too large for its entry. */
    Optional<EntryReader.Piece> overflow() {
        return reader.overflow();
    }

    /** The commit that a step has got to. */
    public Uni<Span.Mark> reached(Step step) {
        Lsn lsn = step.cursor().lsn();
        List<Entry> entries = step.entries();
        if (!entries.isEmpty() && entries.getLast().at().lsn().equals(lsn)) {
            return Steps.just(new Span.Mark(lsn, entries.getLast().committed()));
        }
        return mark(() ->
                Lookups.commitAt(source, lsn).map(found -> found.filter(commit -> commit.anchors(step.cursor()))));
    }

    /** The commit from which a step's capture instance is read. */
    public Uni<Span.Mark> entered(Step step) {
        Lsn start = step.table().captures().stream()
                .filter(capture -> capture.instance().equals(step.instance()))
                .findFirst()
                .orElseThrow()
                .start();
        return mark(() -> source.read(session -> session.commitAtOrAfter(start)));
    }

    private Uni<Span.Mark> mark(Supplier<Uni<Optional<Commit>>> lookUp) {
        return source.loop()
                .call(lookUp)
                .map(found -> Span.Mark.of(found.orElseThrow(() -> new TailraceException(
                        ERROR_REASON_POSITION_EXPIRED,
                        "A cleanup or a restore overtook the reading of " + keys.table() + ". Try again."))));
    }
}
