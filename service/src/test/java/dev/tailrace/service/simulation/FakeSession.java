package dev.tailrace.service.simulation;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_UNAVAILABLE;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_UNREADABLE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.google.common.collect.Iterables;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.capture.RowAddress;
import dev.tailrace.service.capture.Scan;
import dev.tailrace.service.capture.TableRow;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.position.Lsn;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A connection to one server. Each answer is of one moment between the request and the response. */
class FakeSession implements CaptureSession {
    static final String ON_SECONDARY = "call to the secondary";

    protected final Link link;
    private final Server server;

    FakeSession(Link link, Server server) {
        this.link = link;
        this.server = server;
    }

    private <T> Uni<T> call(String name, Supplier<T> answer) {
        return link.loop
                .sleep(link.latency.get())
                .map(_ -> {
                    link.calls.add(name);
                    if (server == link.cluster.secondary()) {
                        link.calls.add(ON_SECONDARY);
                    }
                    link.beforeCall.accept(name);
                    if (link.down || !server.online) {
                        throw new TailraceException(ERROR_REASON_SOURCE_UNAVAILABLE, "The connection is lost.");
                    }
                    return answer.get();
                })
                .call(() -> link.loop.sleep(link.latency.get()));
    }

    @Override
    public Uni<Head> head(Cursor known) {
        return call(
                "head",
                () -> new Head(
                        server.head(),
                        known.isOrigin()
                                || server.mapping
                                        .getOrDefault(known.lsn(), Commit.ORIGIN)
                                        .anchors(known)));
    }

    @Override
    public Uni<List<Commit>> commits(Lsn from, Lsn to, int limit) {
        return call(
                "commits",
                () -> server.mapping.tailMap(from).values().stream()
                        .takeWhile(commit -> !commit.lsn().isAfter(to))
                        .limit(limit)
                        .toList());
    }

    @Override
    public Uni<Optional<Commit>> commitAtOrBefore(Lsn lsn) {
        return call(
                "commits",
                () -> Optional.ofNullable(server.mapping.floorEntry(lsn)).map(Map.Entry::getValue));
    }

    @Override
    public Uni<Optional<Commit>> firstCommitSince(Instant time) {
        return call(
                "commits",
                () -> server.mapping.values().stream()
                        .filter(commit -> !commit.committed().isBefore(time))
                        .findFirst());
    }

    /** A change is believed only after a second look, so an answer that was overtaken never brings back the past. */
    @Override
    public Uni<Catalog> catalog() {
        return call("catalog", () -> link.catalogs.read(server)).map(seen -> link.catalogs.last());
    }

    @Override
    public Uni<List<Instance>> probe(Catalog catalog, List<Instance> wanted, Lsn from, Lsn to) {
        return call(
                "probe",
                () -> wanted.stream()
                        .filter(instance -> captured(instance)
                                .map(found -> !found.rows
                                        .subMap(Coordinate.before(from), Coordinate.after(to))
                                        .isEmpty())
                                .orElse(true))
                        .toList());
    }

    /** The scan is in two halves, between which rows can vanish. */
    @Override
    public Uni<Page<ChangeRow>> changes(Instance instance, Coordinate after, Lsn to, Page.Size size) {
        int limit = Math.min(size.rows(), link.pageRows);
        return call("changes", () -> {
            List<ChangeRow> rows = new ArrayList<>(scan(instance, after, to, limit / 2));
            link.beforeCall.accept("rest of changes");
            Coordinate reached =
                    rows.isEmpty() ? after : Iterables.getLast(rows).at();
            rows.addAll(scan(instance, reached, to, limit - rows.size()));
            return new Page<>(rows, rows.size() == limit);
        });
    }

    private List<ChangeRow> scan(Instance instance, Coordinate after, Lsn to, int limit) {
        return changeTable(instance).tailMap(after, false).entrySet().stream()
                .takeWhile(row -> !row.getKey().lsn().isAfter(to))
                .limit(limit)
                .<ChangeRow>map(row -> new FakeRow.InLog(instance, row.getKey(), row.getValue(), link.inlineCharacters))
                .toList();
    }

    /** Statements find a change table by its name, which a later instance may have too. */
    private Optional<CapturedRows> captured(Instance instance) {
        return server.instances()
                .filter(each -> each.name.equals(instance.name()))
                .findFirst();
    }

    protected NavigableMap<Coordinate, CapturedRows.Stored> changeTable(Instance instance) {
        return require(instance, captured(instance)).rows;
    }

    private NavigableMap<Long, Map<String, Object>> sourceTable(Instance instance) {
        String name = instance.table().name();
        return require(
                        instance,
                        server.tables.values().stream()
                                .filter(table -> table.name.equals(name))
                                .findFirst())
                .rows;
    }

    private <T> T require(Instance instance, Optional<T> object) {
        if (link.locked.contains(UserTable.firstName(instance.table().name()))) {
            link.calls.add("lock time-out");
            throw TailraceException.ofTable(ERROR_REASON_SOURCE_UNAVAILABLE, instance.table(), "It is locked.");
        }
        return object.orElseThrow(() ->
                TailraceException.ofTable(ERROR_REASON_TABLE_UNREADABLE, instance.table(), "Invalid object name."));
    }

    @Override
    public Uni<Optional<String>> ddlCommand(Table.Alteration alteration) {
        return call(
                "ddl",
                () -> server.instances()
                        .filter(instance -> instance.id == alteration.instanceId())
                        .findFirst()
                        .map(instance -> "ALTER TABLE"));
    }

    @Override
    public Uni<Optional<byte[]>> slice(
            Instance instance, RowAddress row, int column, long storedBytes, long offset, int length) {
        return call("slice", () -> {
            Optional<Map<String, Object>> values = row instanceof RowAddress.InLog inLog
                    ? Optional.ofNullable(changeTable(instance).get(inLog.at())).map(CapturedRows.Stored::values)
                    : Optional.ofNullable(sourceTable(instance).get(FakeRow.id(((RowAddress.InTable) row).key())));
            return values.map(found -> found.get(instance.columns().get(column).name()))
                    .map(value -> value instanceof String text ? text.getBytes(UTF_16LE) : null)
                    .filter(bytes -> bytes.length == storedBytes)
                    .map(bytes -> Arrays.copyOfRange(bytes, (int) Math.min(bytes.length, 2 * offset), (int)
                            Math.min(bytes.length, 2 * (offset + length))));
        });
    }

    @Override
    public Uni<Page<TableRow>> rows(Instance instance, Key after, Page.Size size) {
        int limit = Math.min(size.rows(), link.pageRows);
        return call("rows", () -> {
            List<TableRow> rows = sourceTable(instance).tailMap(FakeRow.id(after), false).values().stream()
                    .limit(limit)
                    .<TableRow>map(row -> new FakeRow.InTable(instance, row, link.inlineCharacters))
                    .toList();
            return new Page<>(rows, rows.size() == limit);
        });
    }

    @Override
    public Uni<Boolean> hasFaultyKeys(Instance instance) {
        return call("keys", () -> false);
    }

    @Override
    public Uni<Map<Integer, Long>> estimateRows() {
        return call(
                "estimate",
                () -> server.tables.values().stream()
                        .collect(Collectors.toMap(table -> table.id, table -> (long) table.rows.size())));
    }

    @Override
    public Uni<Long> fork() {
        return call("fork", () -> (long) link.cluster.histories().size());
    }

    @Override
    public Uni<Optional<Scan>> lastScan() {
        return call(
                "scan",
                () -> link.job.lastScan().filter(scan -> link.mayReadScans && server == link.cluster.primary()));
    }

    @Override
    public Uni<Instant> now() {
        return call("now", link.loop::now);
    }
}
