package dev.tailrace.bench.source;

import dev.tailrace.bench.tally.Sum;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A backlog with places to resume from.
 *
 * @param starts LSNs, the oldest first
 * @param remainders what comes after each of them
 */
public record History(List<String> starts, List<Sum> remainders) {
    /** Writes inserts, 100 a transaction, whose starts lie a step apart from the beginning on. */
    public static History write(Database database, int changes, int starts, int step) throws SQLException {
        List<String> lsns = new ArrayList<>();
        List<Sum> passed = new ArrayList<>();
        Sum all = Sum.ZERO;
        for (int i = 1; i <= starts; i++) {
            lsns.add(database.head());
            passed.add(all);
            all = all.plus(database.backlog(i < starts ? step : changes - (int) all.events(), 100));
        }
        return new History(lsns, passed.stream().map(all::minus).toList());
    }
}
