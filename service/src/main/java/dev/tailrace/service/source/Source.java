package dev.tailrace.service.source;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.CaptureSource;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.capture.RowAddress;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.Slot;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Lane;
import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.segment.AnchorLost;
import io.smallrye.mutiny.Uni;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One database as a replica reads it. All but {@link #name}, {@link #loop} and {@link #lastCatalog} must be called on its loop. */
public final class Source {
    private final String name;
    private final Loop loop;
    private final CaptureSource database;
    private final SourceOptions options;
    private final Throttle throttle;
    private final Segments segments;
    private final Tailer tailer;
    private final Tally tally = new Tally();
    private final Lane chunks = new Lane();
    private final Lane slices = new Lane();
    private volatile @Nullable Catalog catalog;

    public Source(String name, Loop loop, CaptureSource database, SourceOptions options) {
        this.name = name;
        this.loop = loop;
        this.database = database;
        this.options = options;
        throttle = new Throttle(loop, options.maxRowsPerSecond());
        segments = new Segments(this, options, throttle);
        tailer = new Tailer(this, loop, options);
    }

    public void start() {
        tailer.poll();
    }

    public void stop() {
        tailer.stop();
        database.close();
    }

    public String name() {
        return name;
    }

    public Loop loop() {
        return loop;
    }

    public Tailer tailer() {
        return tailer;
    }

    /** Polls turn from occasional to frequent with the first reader. */
    public void join(Segments.Reader reader) {
        boolean first = !segments.hasReaders();
        segments.join(reader);
        if (first) {
            tailer.poll();
        }
    }

    public Tally tally() {
        return tally;
    }

    public Segments segments() {
        return segments;
    }

    /** The catalog that any read saw last. */
    public Optional<Catalog> lastCatalog() {
        return Optional.ofNullable(catalog);
    }

    public <T> Uni<T> read(Function<CaptureSession, Uni<T>> work) {
        return database.read(work);
    }

    /**
     * Runs the work until the catalog afterwards is the one that it was given. Cleanup, DDL and disabling all change the
     * catalog first, so only then is the outcome, a failure included, known to be whole and rightly decoded.
     */
    public <T> Uni<T> readChecked(BiFunction<CaptureSession, Catalog, Uni<T>> work) {
        return readChecked(work, item -> false);
    }

    private <T> Uni<T> readChecked(BiFunction<CaptureSession, Catalog, Uni<T>> work, Predicate<T> checkedLater) {
        return read(session -> lastCatalog()
                .map(Steps::just)
                .orElseGet(() -> catalog(session))
                .chain(before -> attempt(session, before, work, checkedLater)));
    }

    private <T> Uni<T> attempt(
            CaptureSession session,
            Catalog before,
            BiFunction<CaptureSession, Catalog, Uni<T>> work,
            Predicate<T> checkedLater) {
        return Uni.createFrom()
                .deferred(() -> work.apply(session, before))
                .onItemOrFailure()
                .transformToUni((item, failure) -> {
                    Uni<T> outcome = failure == null
                            ? Steps.just(item)
                            : Uni.createFrom().failure(failure);
                    if (failure == null
                            ? checkedLater.test(item)
                            : !(failure instanceof TailraceException
                                    || failure instanceof AnchorLost
                                    || failure instanceof ClassCastException)) {
                        return outcome;
                    }
                    return catalog(session)
                            .chain(after -> after == before ? outcome : attempt(session, after, work, checkedLater));
                });
    }

    /** Reads a snapshot's chunk when it is that snapshot's turn and the source's limit allows. */
    public <T> Uni<T> readChunk(Function<Page.Size, Uni<T>> work, ToIntFunction<T> rows) {
        return chunks.run(() -> throttle.ready()
                .chain(() -> work.apply(new Page.Size(options.segmentBytes(), throttle.maxRows())))
                .invoke(chunk -> throttle.spend(rows.applyAsInt(chunk))));
    }

    /**
     * Reads a slice of a large value. All of them together take one connection. Only a slice of less than the full bytes,
     * which ends its value, is checked against the catalog: no fragment counts until its change is sent.
     */
    public Uni<Optional<byte[]>> readSlice(Slot slot, long offset, int length, int fullBytes) {
        Instance instance = slot.instance();
        return slices.run(() -> readChecked(
                        (session, current) -> current.table(instance.tableId()).stream()
                                        .flatMap(table -> table.captures().stream())
                                        .anyMatch(capture -> capture.instance().equals(instance))
                                ? session.slice(
                                        instance,
                                        slot.row(),
                                        slot.column(),
                                        slot.value().bytes(),
                                        offset,
                                        length)
                                : Steps.just(Optional.<byte[]>empty()),
                        found -> found.filter(data -> data.length >= fullBytes).isPresent()))
                .invoke(found -> {
                    if (found.isEmpty() && slot.row() instanceof RowAddress.InLog) {
                        // The table's other instance may still have the change, but cached segments point to this one.
                        segments.cache().clear();
                    }
                });
    }

    Uni<Catalog> catalog(CaptureSession session) {
        return session.catalog().invoke(read -> {
            catalog = read;
            segments.cache().adopt(read);
        });
    }
}
