package dev.tailrace.service.state;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_LEASE_LOST;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.v1.Start;
import io.smallrye.mutiny.Uni;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Partitions, each with a stored start and a fenced lease. A partition's token changes whenever it changes hands, and
 * every write names the token that it expects, so no replica needs to know of another. Expiry is by the database's
 * clock.
 */
public final class Leases {
    private static final String NAME = "name = CAST(@P1 AS varchar(200))";
    private static final String UNTIL = "DATEADD(millisecond, CAST(@P3 AS int), SYSUTCDATETIME())";
    private static final String HOLDER = "CASE WHEN expires > SYSUTCDATETIME() THEN worker END";
    private static final String READ = "SELECT part, token, " + HOLDER
            + ", worker, claimed_in FROM tailrace.leases WHERE " + NAME + " ORDER BY part";
    private static final String READ_STARTS =
            "SELECT part, start, " + HOLDER + " FROM tailrace.leases WHERE " + NAME + " ORDER BY part";
    private static final String READ_START =
            "SELECT start FROM tailrace.leases WHERE " + NAME + " AND part = @P2 AND token = @P3";
    private static final String ADD =
            "INSERT INTO tailrace.leases (name, part, start, token) VALUES (@P1, @P2, @P3, @P4)";
    private static final String REMOVE = "DELETE FROM tailrace.leases WHERE " + NAME;
    private static final String RENEW = "UPDATE tailrace.leases SET expires = " + UNTIL + " WHERE " + NAME
            + " AND worker = @P2 AND claimed_in <= @P4";
    private static final String RELEASE = "UPDATE tailrace.leases SET worker = NULL, expires = NULL, token = @P4 WHERE "
            + NAME + " AND part = @P2 AND token = @P3";
    private static final String CLAIM =
            "UPDATE tailrace.leases SET worker = @P2, expires = " + UNTIL + ", token = @P6, claimed_in = @P7 WHERE "
                    + NAME + " AND part = @P4 AND token = @P5 AND (expires IS NULL OR expires <= SYSUTCDATETIME())";
    private static final String SAVE =
            "UPDATE tailrace.leases SET start = @P4 WHERE " + NAME + " AND part = @P2 AND token = @P3";
    private static final String RESTART =
            "UPDATE tailrace.leases SET start = @P3, token = @P4 WHERE " + NAME + " AND part = @P2";
    private static final String TOUCH = "UPDATE tailrace.leases SET token = token WHERE " + NAME;
    private static final String STAY =
            "UPDATE tailrace.workers SET expires = " + UNTIL + " WHERE " + NAME + " AND worker = @P2";
    private static final String ENTER =
            "INSERT INTO tailrace.workers (name, worker, expires) VALUES (@P1, @P2, " + UNTIL + ")";
    private static final String LEAVE =
            "DELETE FROM tailrace.workers WHERE " + NAME + " AND (worker = @P2 OR expires <= SYSUTCDATETIME())";
    private static final String WORKERS =
            "SELECT worker FROM tailrace.workers WHERE " + NAME + " AND expires > SYSUTCDATETIME()";
    private static final String DISBAND = "DELETE FROM tailrace.workers WHERE " + NAME;

    private final StateDatabase state;
    private final Duration duration;
    private final Random tokens = new SecureRandom();

    /**
     * A lease that a worker has after joining.
     *
     * @param start where to begin, if the lease is new
     */
    public record Held(int partition, long token, Optional<Start> start, boolean surrender) {}

    /** A partition as it is stored. */
    public record Stored(int partition, Start start, Optional<String> worker) {}

    private record Seen(
            int partition, long token, Optional<String> holder, Optional<String> lastHolder, long claimedIn) {}

    public Leases(StateDatabase state, Duration duration) {
        this.state = state;
        this.duration = duration;
    }

    /** Often enough that a few failed renewals lose nothing. */
    public Duration renewalInterval() {
        return duration.dividedBy(5);
    }

    public Duration duration() {
        return duration;
    }

    /** Gives a new group one partition for each start. To be run in a transaction, as are the next two. */
    public Uni<Void> create(SqlSession sql, String group, List<Start> starts) {
        return write(sql, ADD, group, starts);
    }

    /**
     * Moves each partition to its start, and fences its holder. Nobody else can claim it until that worker has heard of
     * this or its lease has run out, so the old stream does not run beside the new.
     */
    public Uni<Void> restart(SqlSession sql, String group, List<Start> starts) {
        return write(sql, RESTART, group, starts);
    }

    public Uni<Void> remove(SqlSession sql, String group) {
        return sql.execute(REMOVE, List.of(group))
                .chain(() -> sql.execute(DISBAND, List.of(group)))
                .replaceWithVoid();
    }

    private Uni<Void> write(SqlSession sql, String statement, String group, List<Start> starts) {
        return Steps.each(
                        IntStream.range(0, starts.size()).boxed().toList(),
                        index -> sql.execute(
                                statement,
                                List.of(group, (long) index, starts.get(index).toByteArray(), tokens.nextLong())))
                .replaceWithVoid();
    }

    /** Gives a group one partition, unless it has it. */
    public Uni<Void> ensure(String group) {
        return state.run(sql -> seen(sql, group)
                .call(partitions -> partitions.isEmpty()
                        ? sql.execute(
                                ADD,
                                List.of(
                                        group,
                                        0L,
                                        Start.newBuilder()
                                                .setPosition("")
                                                .build()
                                                .toByteArray(),
                                        tokens.nextLong()))
                        : Steps.done())
                .replaceWithVoid()
                .onFailure(failure -> failure instanceof SqlFailure refused && refused.isDuplicate())
                .recoverWithNull());
    }

    public Uni<List<Stored>> read(SqlSession sql, String group) {
        return sql.query(READ_STARTS, List.of(group))
                .map(rows -> rows.stream()
                        .map(row -> new Stored(row.integer(0), start(row.bytes(1)), row.optional(2, String.class)))
                        .toList());
    }

    /** Fails unless the token is still the partition's. In a transaction, it also holds off whoever would take it. */
    public Uni<Void> save(SqlSession sql, String group, int partition, long token, String position) {
        byte[] start = Start.newBuilder().setPosition(position).build().toByteArray();
        return sql.execute(SAVE, List.of(group, (long) partition, token, start))
                .invoke(saved -> {
                    if (saved == 0) {
                        throw new TailraceException(
                                ERROR_REASON_LEASE_LOST,
                                "Partition %d of '%s' has passed to another worker, or was reset. Stop it, and join again."
                                        .formatted(partition, group));
                    }
                })
                .replaceWithVoid();
    }

    /** Holds off every {@link #save} of the group until the transaction ends. */
    public Uni<Void> holdOff(SqlSession sql, String group) {
        return sql.execute(TOUCH, List.of(group)).replaceWithVoid();
    }

    /**
     * Renews the leases whose tokens are given, frees the worker's others, and claims up to its share.
     *
     * @param sequence rises with each call of the worker, which may have given this one up and made the next
     */
    public Uni<List<Held>> join(String group, String worker, long sequence, Set<Long> held, boolean leaving) {
        List<Object> me = List.of(group, worker, duration.toMillis());
        return state.run(sql -> attend(sql, me, leaving)
                .chain(() -> sql.execute(RENEW, List.of(group, worker, duration.toMillis(), sequence)))
                .chain(() -> seen(sql, group))
                .chain(before -> {
                    List<Seen> dropped = dropped(before, worker, sequence, held);
                    return Steps.each(
                                    dropped,
                                    each -> sql.execute(
                                            RELEASE,
                                            List.of(group, (long) each.partition(), each.token(), tokens.nextLong())))
                            .chain(() -> dropped.isEmpty() ? Steps.just(before) : seen(sql, group));
                })
                .chain(partitions -> sql.query(WORKERS, List.of(group)).chain(workers -> {
                    int share = Shares.of(
                            worker,
                            workers.stream().map(row -> row.text(0)).toList(),
                            partitions.stream().map(Seen::holder).toList());
                    return settle(sql, me, sequence, partitions, held, share);
                })));
    }

    /**
     * The leases that the worker has surely stopped using. A call cannot name what a later one was given. And a reset
     * changes a lease's token, so while the worker names a token that no partition has, any of its leases may be that one.
     */
    private static List<Seen> dropped(List<Seen> partitions, String worker, long sequence, Set<Long> held) {
        boolean knowsAll = partitions.stream().map(Seen::token).toList().containsAll(held);
        return partitions.stream()
                .filter(each -> knowsAll
                        && each.lastHolder().equals(Optional.of(worker))
                        && each.claimedIn() <= sequence
                        && !held.contains(each.token()))
                .toList();
    }

    private static Uni<Long> attend(SqlSession sql, List<Object> me, boolean leaving) {
        Uni<Long> leave = Uni.createFrom().deferred(() -> sql.execute(LEAVE, me.subList(0, 2)));
        return leaving
                ? leave
                : sql.execute(STAY, me)
                        .chain(known -> known > 0 ? Steps.just(known) : leave.chain(() -> sql.execute(ENTER, me)));
    }

    private static Uni<List<Seen>> seen(SqlSession sql, String group) {
        return sql.query(READ, List.of(group))
                .map(rows -> rows.stream()
                        .map(row -> new Seen(
                                row.integer(0),
                                row.number(1),
                                row.optional(2, String.class),
                                row.optional(3, String.class),
                                row.number(4)))
                        .toList());
    }

    private Uni<List<Held>> settle(
            SqlSession sql, List<Object> me, long sequence, List<Seen> partitions, Set<Long> held, int share) {
        List<Held> mine = new ArrayList<>();
        partitions.stream()
                .filter(each -> held.contains(each.token()) && each.holder().equals(Optional.of(me.get(1))))
                .forEach(each ->
                        mine.add(new Held(each.partition(), each.token(), Optional.empty(), mine.size() >= share)));
        List<Seen> free = partitions.stream()
                .filter(each -> each.holder().isEmpty())
                .limit(Math.max(0, share - mine.size()))
                .toList();
        return Steps.each(free, each -> claim(sql, me, sequence, each))
                .map(claimed -> Stream.concat(mine.stream(), claimed.stream().flatMap(Optional::stream))
                        .toList());
    }

    /** The start is read after the claim, when the last holder can no longer move it. */
    private Uni<Optional<Held>> claim(SqlSession sql, List<Object> me, long sequence, Seen free) {
        long token = tokens.nextLong();
        long partition = free.partition();
        return sql.execute(
                        CLAIM,
                        Stream.concat(me.stream(), Stream.of(partition, free.token(), token, sequence))
                                .toList())
                .chain(() -> sql.query(READ_START, List.of(me.get(0), partition, token)))
                .map(rows -> rows.stream()
                        .findFirst()
                        .map(row -> new Held(free.partition(), token, Optional.of(start(row.bytes(0))), false)));
    }

    private static Start start(byte[] stored) {
        try {
            return Start.parseFrom(stored);
        } catch (InvalidProtocolBufferException damaged) {
            throw new IllegalStateException("tailrace.leases holds a damaged start", damaged);
        }
    }
}
