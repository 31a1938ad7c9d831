package dev.tailrace.service.named;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import dev.tailrace.service.access.Caller;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.selection.Selection;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.Partition;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSelection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * A named subscription without its partitions.
 *
 * @param request as it was created, with its name in lower case, its source as configured, and no start
 * @param version another after each reset, and in each subscription that has had the name
 */
record Definition(String owner, CreateSubscriptionRequest request, long version) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,100}");

    static String name(String typed) {
        if (!NAME.matcher(typed.strip()).matches()) {
            throw new TailraceException(
                    ERROR_REASON_INVALID_REQUEST,
                    "A subscription's name has 1 to 100 letters, digits, dots, hyphens and underscores of ASCII.");
        }
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    static long newVersion() {
        return ThreadLocalRandom.current().nextLong();
    }

    String name() {
        return request.getName();
    }

    String source() {
        return request.getSource();
    }

    int partitions() {
        return request.getPartitions();
    }

    /** Whether they differ at most in how table names are spelled. */
    boolean isSameAs(Definition other) {
        return owner.equals(other.owner)
                && source().equalsIgnoreCase(other.source())
                && partitions() == other.partitions()
                && canonicalTables().equals(other.canonicalTables());
    }

    private List<TableSelection> canonicalTables() {
        return request.getTablesList().stream()
                .map(each -> each.toBuilder()
                        .setTable(NamePattern.parse(each.getTable()).canonical())
                        .build())
                .toList();
    }

    boolean isOpenTo(Caller caller) {
        return isReadBy(caller) || caller.administers(source());
    }

    /** Others get no position, since one inside a snapshot holds a row's key. Without access control, all may. */
    boolean isReadBy(Caller caller) {
        return caller.equals(Caller.ANYONE) || (caller.includes(owner) && caller.reads(source()));
    }

    SubscribeRequest.Builder stream(int partition, Start start) {
        return SubscribeRequest.newBuilder()
                .setSource(source())
                .addAllTables(request.getTablesList())
                .setStart(start)
                .setPartition(Partition.newBuilder().setIndex(partition).setCount(partitions()));
    }

    /** What every position of the partition has in its context. */
    int selectionHash(int partition) {
        return Selection.of(
                        source(), stream(partition, Start.getDefaultInstance()).build(), Grants.ALL)
                .hash();
    }
}
