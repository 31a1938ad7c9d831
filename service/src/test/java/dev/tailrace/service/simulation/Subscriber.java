package dev.tailrace.service.simulation;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.contract.Reasons;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.testing.Observation;
import dev.tailrace.testing.Write;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Ddl;
import dev.tailrace.v1.SnapshotPhase;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import io.grpc.Status;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A client with whims: it dawdles, stalls, hangs up anywhere, and comes back on either replica. */
final class Subscriber implements Call.Listener {
    private final String name;
    private final Simulation run;
    private final Dice dice;
    private final Cluster cluster;
    private final Wish wish;
    private final Journal journal;
    private final int eventsBefore;
    private final int pauseMillis;
    private final int patience;
    private final Set<String> toSnapshot = new TreeSet<>();
    private final Set<String> owedSnapshots = new TreeSet<>();
    private SubscribeRequest request;
    private Call call;
    private Decoder decoder;
    private String position = "";
    private Lsn complete = Lsn.ZERO;
    private Lsn headAtCall;
    private int historiesBefore;
    private long askedAt;
    private boolean started;
    private boolean caughtUp;
    private boolean over;

    Subscriber(String name, Simulation run, Wish wish) {
        this.name = name;
        this.run = run;
        this.wish = wish;
        dice = run.dice;
        cluster = run.cluster;
        journal = new Journal(cluster, wish);
        eventsBefore = cluster.secondary().events;
        historiesBefore = cluster.histories().size();
        pauseMillis = dice.among(1, 1, 10, 60);
        patience = dice.among(4, 15, 1_000);
        connect();
    }

    private void connect() {
        if (!toSnapshot.isEmpty()) {
            wish.useCurrentNames();
        }
        SubscribeRequest.Builder next = wish.request.clone();
        if (!position.isEmpty()) {
            next.setStart(Start.newBuilder().setPosition(position));
            toSnapshot.forEach(table -> next.addSnapshotTables(cluster.primary().table(table).name));
            journal.add(new Observation.Resumed());
        }
        request = next.build();
        decoder = new Decoder();
        started = false;
        caughtUp = false;
        headAtCall = cluster.secondary().head().lsn();
        Replica replica = dice.pick(run.replicas);
        run.loop.trace(name, "calls", replica.link.usesSecondary ? "by the secondary" : "", request);
        call = replica.subscribe(run.bug.tamper(request), this);
    }

    @Override
    public void onMessage(SubscribeResponse received) {
        SubscribeResponse message = run.bug.tamper(received);
        run.loop.trace(name, "gets", message);
        run.reached.add(message.getKindCase().name());
        assertThat(message.hasStarted()).as("only the first message is Started").isEqualTo(!started);
        if (started) {
            assertThat(run.loop.since(askedAt)).as("the wait for a message").isLessThanOrEqualTo(Replica.HEARTBEAT);
        }
        started = true;
        List<Decoder.Positioned> changes = decoder.read(message);
        if (decoder.switched) {
            run.reached.add("instance switch");
        }
        // After the last batch of net changes, a new call would begin another range.
        boolean netIsDone = request.getNetChanges()
                && !message.getBatch().getCompleteThrough().isEmpty();
        boolean hangsUp = run.isStormy()
                && !netIsDone
                && dice.oneIn(request.getNetChanges() && !changes.isEmpty() ? 2 : patience);
        if (message.hasStarted()) {
            begin(message.getStarted().getPosition());
        } else if (message.hasBatch()) {
            handle(
                    message.getBatch(),
                    changes,
                    hangsUp && !changes.isEmpty() && (request.getNetChanges() || dice.oneIn(2)));
        }
        if (hangsUp) {
            call.cancel();
            perhapsAskForATable();
            reconnect();
            return;
        }
        Call current = call;
        run.loop.after(run.isStormy() && dice.oneIn(60) ? 1_500 : dice.below(pauseMillis), () -> {
            askedAt = run.loop.nanos();
            current.askForNext();
        });
    }

    private void begin(String at) {
        Start start = request.getStart();
        if (start.hasNow() || start.hasSnapshot() || start.hasEarliest()) {
            Cursor cursor = PositionFormat.parse(at).cursor();
            journal.startAt(cursor.at().nextLsn());
            if (start.hasSnapshot()) {
                wish.filters.keySet().stream()
                        .filter(table ->
                                !cluster.primary().table(table).instances.isEmpty()
                                        && !cluster.namedSince(table, eventsBefore))
                        .forEach(owedSnapshots::add);
            }
            if (isUndisturbed()) {
                Lsn newestMark = cluster.primary()
                        .instances()
                        .map(instance -> instance.mark)
                        .reduce(Lsn.ZERO, (one, other) -> one.isAfter(other) ? one : other);
                assertThat(cursor.lsn())
                        .as("the start")
                        .isBetween(
                                start.hasEarliest() ? Lsn.ZERO : headAtCall,
                                start.hasEarliest() && isAnySelectedCaptured()
                                        ? newestMark
                                        : cluster.primary().head().lsn());
            }
        }
        run.reached.add("start " + start.getKindCase());
        if (!toSnapshot.isEmpty()
                && !journal.hasCopies()
                && !PositionFormat.parse(at).cursor().equals(cursor())) {
            journal.startAfresh();
        }
        owedSnapshots.addAll(toSnapshot);
        toSnapshot.clear();
        if (!at.isEmpty()) {
            position = at;
            journal.reach(PositionFormat.parse(at));
        }
    }

    /** Whether the head and the marks can only have risen. */
    private boolean isUndisturbed() {
        return cluster.histories().size() == 1
                && cluster.primary().tables.keySet().stream()
                        .noneMatch(table -> cluster.lostSince(table, eventsBefore));
    }

    private boolean isAnySelectedCaptured() {
        return wish.filters.keySet().stream()
                .anyMatch(table -> !cluster.primary().table(table).instances.isEmpty());
    }

    private void handle(Batch batch, List<Decoder.Positioned> changes, boolean stopsInside) {
        if (batch.getPosition().isEmpty()) {
            assertThat(changes).isEmpty();
            return;
        }
        int taken = stopsInside ? 1 + dice.below(changes.size()) : changes.size();
        position = stopsInside ? changes.get(taken - 1).position() : batch.getPosition();
        Position reached = PositionFormat.parse(position);
        List<String> cleared =
                batch.getClearedList().stream().map(UserTable::firstName).toList();
        if (cluster.histories().size() > historiesBefore && cleared.containsAll(wish.filters.keySet())) {
            // A restore does no harm to a subscriber that keeps nothing from before it.
            historiesBefore = cluster.histories().size();
            journal.startAfresh();
        }
        cleared.forEach(table -> journal.cleared(table, reached.cursor().lsn()));
        journal.reach(reached);
        for (Ddl ddl : batch.getDdlList()) {
            run.reached.add("ddl");
            journal.add(new Observation.Changed(ddl.getLsn(), "", Write.alter(UserTable.firstName(ddl.getTable()))));
        }
        changes.subList(0, taken).forEach(change -> journal.add(change.seen()));
        if (stopsInside) {
            run.reached.add(
                    "resume inside " + reached.context().task().getClass().getSimpleName());
            return;
        }
        if (!batch.getCompleteThrough().isEmpty()) {
            complete = Lsn.parse(batch.getCompleteThrough());
            journal.add(new Observation.CompleteThrough(batch.getCompleteThrough()));
        }
        boolean consistent = batch.getSnapshot().getPhase() == SnapshotPhase.SNAPSHOT_PHASE_CONSISTENT;
        if (consistent) {
            run.reached.add(request.getTables(0).getPredicate().isEmpty() ? "copy" : "filtered copy");
        }
        caughtUp = batch.getCaughtUp();
        if (consistent || caughtUp) {
            assertThat(owedSnapshots)
                    .as("snapshots that were asked for")
                    .allMatch(table -> journal.isCleared(table) || !isUndisturbed());
            journal.add(new Observation.Consistent());
        }
    }

    private Cursor cursor() {
        return PositionFormat.parse(position).cursor();
    }

    private void perhapsAskForATable() {
        if (wish.mayCopy && !position.isEmpty() && dice.oneIn(8)) {
            String table = dice.pick(cluster.primary().tables.keySet());
            if (askFor(table)) {
                run.reached.add("table added");
            }
        }
    }

    private boolean askFor(String table) {
        if (cluster.primary().table(table).instances.isEmpty() || !toSnapshot.add(table)) {
            return false;
        }
        wish.add(table);
        journal.release(table);
        return true;
    }

    private void reconnect() {
        started = false;
        caughtUp = false;
        run.loop.after(run.isStormy() ? dice.among(0, 20, 100, 700) : 200, this::connect);
    }

    @Override
    public void onEnd(Optional<Throwable> failure) {
        run.loop.trace(name, "ends", failure);
        if (failure.isEmpty()) {
            finish();
            return;
        }
        if (!(failure.get() instanceof TailraceException error)) {
            throw new AssertionError("The service failed", failure.get());
        }
        run.reached.add(Reasons.name(error.reason()));
        if (Reasons.code(error.reason()) == Status.Code.UNAVAILABLE) {
            reconnect();
            return;
        }
        Optional<Position> last =
                Optional.of(position).filter(at -> !at.isEmpty()).map(PositionFormat::parse);
        if (!new Alarms(cluster, wish, request, last, started, eventsBefore).justify(error)) {
            throw new AssertionError("A false alarm at " + name, error);
        }
        boolean curable = wish.mayCopy && last.isPresent() && error.reason() != ERROR_REASON_TABLE_NOT_FOUND;
        if (curable
                && error.table().map(UserTable::firstName).filter(this::askFor).isPresent()) {
            run.reached.add("table recovered");
            reconnect();
        } else {
            over = true;
        }
    }

    private void finish() {
        over = true;
        run.reached.add("end " + request.getEnd().getKindCase());
        if (request.getEnd().hasCaughtUp() && !position.isEmpty()) {
            journal.endAt(complete);
            if (isUndisturbed() && !request.getNetChanges()) {
                assertThat(complete).as("the end").isGreaterThanOrEqualTo(headAtCall);
            }
        } else if (request.getEnd().hasCaughtUp()) {
            journal.endAt(headAtCall);
        }
        if (request.getNetChanges()) {
            run.reached.add("net changes");
        }
        journal.add(new Observation.Ended());
    }

    /** Whether it has ended, or has all there is up to the LSN and no end to wait for. */
    boolean isSettled(Lsn head) {
        return over || (caughtUp && !request.hasEnd() && !head.isAfter(complete));
    }

    void check() {
        call.cancel();
        run.loop.trace(name, "is checked");
        journal.check(over ? cluster.histories() : List.of(cluster.primary()));
    }

    @Override
    public String toString() {
        return name + ", complete through " + complete;
    }
}
