package dev.tailrace.service.admin;

import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.subscription.Follower;
import dev.tailrace.v1.KnownSubscriber;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Those whom this replica knows to read a source: its named subscriptions, its archive, and the streams that it serves.
 *
 * @param gap why those in the state database are missing, if they are
 */
public record Audience(List<Follower> followers, Optional<String> gap) {
    public List<KnownSubscriber> all() {
        return where(follower -> true);
    }

    /** Those that read the table and need something below the LSN. */
    public List<KnownSubscriber> before(Lsn lsn, UserTable table, List<CdcInstance> instances) {
        return where(follower -> follower.isBefore(lsn) && reads(follower, table, instances));
    }

    /** Those that have begun, and have yet to read a captured table as far as the mark that it is given. */
    public List<KnownSubscriber> shortOf(Observed observed, Function<UserTable, Lsn> mark) {
        record Needed(UserTable table, List<CdcInstance> instances, Lsn mark) {}
        List<Needed> tables = observed.captured().stream()
                .map(table -> new Needed(table, observed.instancesOf(table), mark.apply(table)))
                .toList();
        return where(follower ->
                follower.reached().filter(lsn -> lsn.isAfter(Lsn.ZERO)).isPresent()
                        && tables.stream()
                                .anyMatch(each ->
                                        follower.isBefore(each.mark) && reads(follower, each.table, each.instances)));
    }

    private static boolean reads(Follower follower, UserTable table, List<CdcInstance> instances) {
        return follower.reads(
                table.name(), instances.stream().map(CdcInstance::name).toList());
    }

    private List<KnownSubscriber> where(Predicate<Follower> test) {
        return followers.stream()
                .filter(test)
                .sorted(Comparator.comparing(Follower::name))
                .map(follower -> KnownSubscriber.newBuilder()
                        .setName(follower.name())
                        .setLsn(follower.reached().map(Lsn::toString).orElse(""))
                        .build())
                .toList();
    }

    public static String names(List<KnownSubscriber> subscribers) {
        return subscribers.stream().map(KnownSubscriber::getName).distinct().collect(Collectors.joining(", "));
    }
}
