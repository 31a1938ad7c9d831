package dev.tailrace.service.sqlserver;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_UNAVAILABLE;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_UNREADABLE;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.capture.RowAddress;
import dev.tailrace.service.capture.Scan;
import dev.tailrace.service.capture.TableRow;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** Sends each request of a {@link CaptureSession} to the class that owns its statements. */
final class SqlServerSession implements CaptureSession {
    /** What a source remembers across connections. The maps forget an instance once no catalog has it. */
    record Shared(
            ServerClock clock,
            CommitLog log,
            CatalogReader catalog,
            Probe probe,
            ScanView scans,
            Map<Instance, ChangeTable> changeTables,
            Map<Instance, SourceTable> sourceTables) {}

    private static final String ESTIMATES = """
            SELECT p.object_id, SUM(p.rows) FROM sys.partitions AS p
            WHERE p.index_id < 2 AND p.object_id IN (SELECT source_object_id FROM cdc.change_tables)
            GROUP BY p.object_id""";
    private static final String FORK =
            "SELECT recovery_fork_guid FROM sys.database_recovery_status WHERE database_id = DB_ID()";
    private static final String DDL_COMMAND =
            "SELECT ddl_command FROM cdc.ddl_history WHERE object_id = @P1 AND ddl_lsn = CAST(@P2 AS binary(10))";

    private final SqlSession sql;
    private final Shared shared;

    SqlServerSession(SqlSession sql, Shared shared) {
        this.sql = sql;
        this.shared = shared;
    }

    @Override
    public Uni<Head> head(Cursor known) {
        return shared.log().head(sql, known);
    }

    @Override
    public Uni<List<Commit>> commits(Lsn from, Lsn to, int limit) {
        return shared.log().commits(sql, from, to, limit);
    }

    @Override
    public Uni<Optional<Commit>> commitAtOrBefore(Lsn lsn) {
        return shared.log().atOrBefore(sql, lsn);
    }

    @Override
    public Uni<Optional<Commit>> firstCommitSince(Instant time) {
        return shared.log().firstSince(sql, time);
    }

    @Override
    public Uni<Catalog> catalog() {
        return shared.catalog().read(sql);
    }

    @Override
    public Uni<List<Instance>> probe(Catalog catalog, List<Instance> wanted, Lsn from, Lsn to) {
        return shared.probe().run(sql, catalog, wanted, from, to);
    }

    @Override
    public Uni<Page<ChangeRow>> changes(Instance instance, Coordinate after, Lsn to, Page.Size size) {
        return about(instance, changeTable(instance).page(sql, after, to, size));
    }

    @Override
    public Uni<Optional<String>> ddlCommand(Table.Alteration alteration) {
        return sql.query(
                        DDL_COMMAND,
                        List.of((long) alteration.instanceId(), alteration.lsn().bytes()))
                .map(rows -> rows.stream()
                        .findFirst()
                        .map(row -> row.optional(0, String.class).orElse("")));
    }

    @Override
    public Uni<Optional<byte[]>> slice(
            Instance instance, RowAddress row, int column, long storedBytes, long offset, int length) {
        Clause where = row instanceof RowAddress.InLog inLog
                ? changeTable(instance).row(inLog.at())
                : sourceTable(instance).row(((RowAddress.InTable) row).key());
        Column read = instance.columns().get(column);
        String text = "SELECT %s, %s %s"
                .formatted(
                        SelectList.slice(read, where.next(0), where.next(1)),
                        SelectList.storedBytes(read),
                        where.sql());
        return about(instance, sql.query(text, where.parametersAnd(offset + 1, (long) length)))
                .map(rows -> rows.stream()
                        .filter(found -> found.get(1) != null && found.number(1) == storedBytes)
                        .findFirst()
                        .map(found -> found.bytes(0)));
    }

    @Override
    public Uni<Page<TableRow>> rows(Instance instance, Key after, Page.Size size) {
        return about(instance, sourceTable(instance).page(sql, after, size));
    }

    @Override
    public Uni<Boolean> hasFaultyKeys(Instance instance) {
        return about(instance, sourceTable(instance).hasFaultyKeys(sql));
    }

    @Override
    public Uni<Map<Integer, Long>> estimateRows() {
        return sql.query(ESTIMATES)
                .map(rows -> rows.stream().collect(Collectors.toMap(row -> row.integer(0), row -> row.number(1))));
    }

    @Override
    public Uni<Long> fork() {
        return sql.query(FORK)
                .map(rows -> rows.stream()
                        .findFirst()
                        .flatMap(row -> row.optional(0, UUID.class))
                        .map(guid -> guid.getMostSignificantBits() ^ guid.getLeastSignificantBits())
                        .orElse(0L))
                .onFailure(failure -> failure instanceof SqlFailure refused && refused.isAboutStatement())
                .recoverWithItem(0L);
    }

    @Override
    public Uni<Optional<Scan>> lastScan() {
        return shared.scans().last(sql);
    }

    @Override
    public Uni<Instant> now() {
        return shared.clock().now(sql);
    }

    private ChangeTable changeTable(Instance instance) {
        return shared.changeTables().computeIfAbsent(instance, ChangeTable::new);
    }

    private SourceTable sourceTable(Instance instance) {
        return shared.sourceTables().computeIfAbsent(instance, SourceTable::new);
    }

    /** Pins a failure on the instance's table, if the connection is none the worse for it. */
    private static <T> Uni<T> about(Instance instance, Uni<T> statement) {
        return statement.onFailure(SqlFailure.class).transform(failure -> {
            if (!failure.leavesConnection()) {
                return failure;
            }
            String remedy = failure.isDenied()
                    ? " Grant the source's login SELECT on the table and on schema cdc."
                    : failure.isAboutStatement() ? "" : " Another session holds a lock on it.";
            return new TailraceException(
                    failure.isAboutStatement() ? ERROR_REASON_TABLE_UNREADABLE : ERROR_REASON_SOURCE_UNAVAILABLE,
                    "Cannot read " + instance.table() + ": " + failure.getMessage() + "." + remedy,
                    instance.table().toString(),
                    failure);
        });
    }
}
