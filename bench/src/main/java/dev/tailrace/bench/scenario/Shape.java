package dev.tailrace.bench.scenario;

import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.bench.source.Server;
import dev.tailrace.bench.tally.Sum;
import java.sql.SQLException;
import java.util.Locale;

/** A kind of backlog. */
public enum Shape {
    PLAIN(1),
    SINGLE_ROW(1),
    GIANT_TRANSACTION(1),
    UPDATES(2),
    WIDE(20),
    LARGE_VALUES(5_000),
    BUSY_TABLES(1),
    TLS(1),
    DISTANT(1);

    private static final int TABLES = 50;

    private final int weight;

    Shape(int weight) {
        this.weight = weight;
    }

    /** How many plain events hold as much data as one of these. */
    int weight() {
        return weight;
    }

    Database create(Server server, int plainEvents) throws Exception {
        Layout layout = this == WIDE ? Layout.wide() : this == LARGE_VALUES ? Layout.large() : Layout.PLAIN;
        Database database = new Database(server, layout, this == BUSY_TABLES ? TABLES : 1);
        if (this == UPDATES) {
            database.fill(plainEvents / weight);
        }
        return database.capture();
    }

    Sum write(Database database, int plainEvents) throws SQLException {
        int events = plainEvents / weight;
        return switch (this) {
            case SINGLE_ROW, LARGE_VALUES -> database.backlog(events, 1);
            case GIANT_TRANSACTION -> database.backlog(events, events);
            case UPDATES -> database.updateAll(Backlog.PER_TRANSACTION);
            case BUSY_TABLES -> database.insert(events, Backlog.PER_TRANSACTION, TABLES);
            case PLAIN, WIDE, TLS, DISTANT -> database.backlog(events, Backlog.PER_TRANSACTION);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
