package dev.tailrace.service.net;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INTERNAL;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_BEHIND;

import com.google.common.base.Suppliers;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.BatchFrame;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.feed.Delivery;
import dev.tailrace.service.feed.Feed;
import dev.tailrace.service.feed.LogFeed;
import dev.tailrace.service.feed.Starts;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Digest;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.selection.Gaps;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.view.TableView;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Ddl;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.h2.mvstore.MVStoreException;
import org.jboss.logging.Logger;

/**
 * Reads a log feed to its end, and then delivers one change for each key. A position in between remembers both ends of
 * the range, so that any replica can work out the same changes again and go on among them.
 */
public final class NetFeed implements Feed {
    private static final Logger LOG = Logger.getLogger(NetFeed.class);
    private static final int STEP_BYTES = 1 << 20;

    private final Source source;
    private final LogFeed log;
    private final Optional<Position.Netting> resumedRange;
    private final Map<Instance, TableView> views = new HashMap<>();
    private final List<Ddl> ddl = new ArrayList<>();
    private final Deque<EncodedChange> ready = new ArrayDeque<>();
    private final Supplier<NetLedger> ledger = Suppliers.memoize(() -> onDisk(NetLedger::new));
    private Optional<Position> start;
    private Optional<Position> sent;
    private boolean finished;

    /** The log must be at the range's start. The position, if any, is the one to go on from. */
    public NetFeed(Source source, LogFeed log, Optional<Position> resumed) {
        this.source = source;
        this.log = log;
        start = log.position();
        sent = resumed;
        resumedRange =
                resumed.map(position -> (Position.Netting) position.context().task());
    }

    public static void validate(Views views) {
        views.all().forEach(view -> view.requireKey("Net changes"));
    }

    @Override
    public Uni<Delivery> next(int bytes) {
        if (!log.isFinished()) {
            return log.next(STEP_BYTES).chain(this::record);
        }
        resumedRange.ifPresent(this::requireSameEnd);
        return ready.isEmpty() ? refill(bytes) : Steps.just(deliver(bytes));
    }

    private void requireSameEnd(Position.Netting range) {
        if (!range.covered().equals(covered())) {
            throw Gaps.unnamed(range.to().lsn());
        }
        if (!range.to().equals(log.cursor())) {
            throw Starts.diverged(source.name(), "no longer has the commit that ended the range");
        }
    }

    private Digest covered() {
        return log.position().orElseThrow().context().covered();
    }

    private Uni<Delivery> record(Delivery delivery) {
        for (EncodedChange change : delivery.changes()) {
            views.computeIfAbsent(change.instance(), instance -> {
                delivery.views().get(instance).requireKey("Net changes");
                return delivery.views().get(instance);
            });
        }
        return source.loop()
                .offload(() -> onDisk(() -> {
                    ledger.get().add(delivery.changes());
                    return Delivery.progress(() -> {
                        delivery.advance().run();
                        start = start.or(log::position);
                        if (sent.isEmpty()) {
                            ddl.addAll(delivery.ddl());
                        }
                    });
                }));
    }

    private Uni<Delivery> refill(int bytes) {
        Coordinate after = sent.map(Position::cursor).orElse(Cursor.ORIGIN).at();
        Views all = Views.of(views.values());
        return source.loop()
                .offload(() -> {
                    List<EncodedChange> net = onDisk(() -> ledger.get().take(after, bytes));
                    return Optional.of(net)
                            .filter(some -> !some.isEmpty())
                            .map(some -> all.apply(some, Views.Stage.SHAPE).changes());
                })
                .map(shaped -> {
                    if (shaped.isEmpty()) {
                        return new Delivery(
                                List.of(), List.copyOf(ddl), List.of(), all, Optional.empty(), () -> finished = true);
                    }
                    ready.addAll(shaped.get());
                    return ready.isEmpty() ? Delivery.EMPTY : deliver(bytes);
                });
    }

    private Delivery deliver(int bytes) {
        BatchFrame.Filling batch = new BatchFrame.Filling(bytes);
        for (EncodedChange change : ready) {
            if (!batch.add(change)) {
                break;
            }
        }
        Position from = start.orElseThrow();
        Position.Context context = from.context().with(new Position.Netting(from.cursor(), log.cursor(), covered()));
        return new Delivery(
                List.of(), List.copyOf(ddl), batch.changes(), Views.of(views.values()), Optional.of(context), () -> {
                    batch.changes().forEach(_ -> ready.remove());
                    ddl.clear();
                    sent = Optional.of(new Position(context, batch.last().cursor()));
                });
    }

    @Override
    public Optional<Position> position() {
        return finished ? log.position() : sent.or(() -> start);
    }

    @Override
    public void describe(Batch.Builder batch) {
        if (finished) {
            log.describe(batch);
        }
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public Uni<Void> recover() {
        if (log.isFinished()) {
            throw new TailraceException(
                    ERROR_REASON_SOURCE_BEHIND,
                    "The source was cleaned up or altered while net changes were being sent. Resume from your position.");
        }
        return log.recover();
    }

    @Override
    public void close() {
        log.close();
        source.loop()
                .offload(() -> onDisk(() -> {
                    ledger.get().close();
                    return true;
                }))
                .subscribe()
                .with(_ -> {}, failure -> LOG.warn("Cannot remove the temporary files of net changes", failure));
    }

    private interface DiskWork<T> {
        T run() throws IOException;
    }

    private static <T> T onDisk(DiskWork<T> work) {
        try {
            return work.run();
        } catch (IOException | MVStoreException failure) {
            throw new TailraceException(
                    ERROR_REASON_INTERNAL,
                    "Net changes need room in the service's temporary folder (java.io.tmpdir): " + failure.getMessage(),
                    null,
                    failure);
        }
    }
}
