package dev.tailrace.service.simulation;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.position.Lsn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A primary and a secondary, and everything that people and jobs do to them. */
final class Cluster {
    private static final char[] SLOTS = {0x0000, 0x0003, 0x0080, 0x00FF, 0xFFFF};

    private final VirtualLoop loop;
    private final List<Consumer<Server>> events = new ArrayList<>();
    private final List<Server> histories = new ArrayList<>(List.of(new Server()));
    private final Map<String, Integer> lostAt = new HashMap<>();
    private final Map<String, Integer> namedAt = new HashMap<>();
    private Server secondary = new Server();
    private int serial;
    /** A few dozen commits in, the highest bit of the LSN turns on. */
    private long block = Long.MAX_VALUE - 60;

    boolean hasCommandIds = true;
    /** Whether a DDL statement gets a row in the mapping. */
    boolean mapsDdl = true;

    Cluster(VirtualLoop loop) {
        this.loop = loop;
    }

    Server primary() {
        return Iterables.getLast(histories);
    }

    Server secondary() {
        return secondary;
    }

    /** The primary as it was before each restore, and as it is. */
    List<Server> histories() {
        return histories;
    }

    private void happen(Consumer<Server> event, Object... description) {
        loop.trace(description);
        events.add(event);
        replay(primary(), events.size());
    }

    private void replay(Server server, int upTo) {
        while (server.events < Math.min(upTo, events.size())) {
            events.get(server.events++).accept(server);
        }
    }

    void replicate(int count) {
        replay(secondary, secondary.events + count);
    }

    /** Goes back to when that many events had happened. The LSNs since then are used again. */
    void restore(int kept) {
        loop.trace("restore, undoing", events.size() - kept);
        primary().online = false;
        secondary.online = false;
        events.subList(kept, events.size()).clear();
        histories.add(new Server());
        secondary = new Server();
        replay(primary(), kept);
        replicate(kept);
        block = primary().history.lastKey().high();
    }

    /** Times tie, as they do on a real server. */
    private Commit nextCommit() {
        block += 2;
        Instant time = Instant.ofEpochMilli(loop.now().toEpochMilli() / 10 * 10);
        Lsn lsn = new Lsn(block, SLOTS[Math.floorMod(block, SLOTS.length)]);
        return new Commit(lsn, ++serial, ByteString.copyFromUtf8("tx" + serial), time, time);
    }

    /** Leaves a gap that takes the log past any LSN that was used or asked for. */
    void leap() {
        block += 100_000;
    }

    void create(String name, Design design) {
        int id = ++serial;
        happen(server -> server.tables.put(name, new UserTable(id, name, design)), "create", name, design, id);
    }

    void recreate(String name) {
        while (!primary().table(name).instances.isEmpty()) {
            disable(name, 0);
        }
        commit(sql -> List.copyOf(sql.rows(name).keySet()).forEach(id -> sql.delete(name, id)));
        create(name, primary().table(name).design);
    }

    void rename(String name) {
        rename(name, primary().table(name).name + UserTable.RENAMED);
    }

    /** Only a staged test can give a table any name, since the oracle must be able to read the first one from it. */
    void rename(String name, String to) {
        namedAt.put(name, events.size());
        happen(server -> server.table(name).name = to, "rename", name, to);
    }

    void addColumn(String name) {
        Commit commit = nextCommit();
        boolean mapped = mapsDdl;
        happen(server -> server.addColumn(commit, name, mapped), "alter", name, commit.lsn());
    }

    Lsn enable(String name) {
        Commit commit = nextCommit();
        int id = ++serial;
        namedAt.put(name, events.size());
        happen(
                server -> {
                    UserTable table = server.table(name);
                    String instance = "dbo_" + table.name + (table.instances.isEmpty() ? "" : "_v" + id);
                    table.instances.add(new CapturedRows(id, instance, table.columns, commit.lsn()));
                    server.note(commit);
                },
                "enable",
                name,
                commit.lsn());
        return commit.lsn();
    }

    void disable(String name, int instance) {
        lostAt.put(name, events.size());
        happen(server -> server.disable(name, instance), "disable", name, instance);
    }

    /** Whether the table has lost an instance since that many events had happened. */
    boolean lostSince(String name, int count) {
        return lostAt.getOrDefault(name, -1) >= count;
    }

    /** Whether the table was enabled or renamed since that many events had happened. */
    boolean namedSince(String name, int count) {
        return namedAt.getOrDefault(name, -1) >= count;
    }

    Lsn commit(Consumer<Statements> work) {
        boolean numbered = hasCommandIds;
        Statements statements = new Statements(primary(), numbered);
        work.accept(statements);
        Commit commit = nextCommit();
        happen(
                server -> server.commit(commit, statements.steps(), numbered),
                "commit",
                commit.lsn(),
                statements.steps());
        return commit.lsn();
    }

    void scan(int transactions) {
        happen(server -> server.scan(transactions), "scan", transactions);
    }

    void captureAll() {
        scan(primary().waiting());
    }

    void writeIdleEntry() {
        Commit commit = nextCommit();
        happen(server -> server.note(commit), "idle entry", commit.lsn());
        captureAll();
    }

    /** The first half of cleanup. The mark must be in the mapping. */
    void raiseMarks(Lsn mark, Predicate<CapturedRows> which) {
        happen(
                server -> server.instances()
                        .filter(instance -> which.test(instance) && mark.isAfter(instance.mark))
                        .forEach(instance -> instance.mark = mark),
                "cleanup up to",
                mark);
    }

    void purge() {
        happen(Server::purge, "purge");
    }
}
