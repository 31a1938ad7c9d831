package dev.tailrace.service.state;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_STATE_NOT_CONFIGURED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_STATE_UNAVAILABLE;

import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.Database;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.util.Optional;
import java.util.function.Function;

/** The optional database in which the service keeps what outlives it. Any thread may use it. */
public final class StateDatabase {
    private static final int ATTEMPTS = 3;

    private final Loop loop;
    private final Optional<Database> database;
    private boolean migrated;

    public StateDatabase(Loop loop, Optional<Database> database) {
        this.loop = loop;
        this.database = database;
    }

    public boolean isConfigured() {
        return database.isPresent();
    }

    public Loop loop() {
        return loop;
    }

    /** Runs the work on one connection, and completes on this database's loop. */
    public <T> Uni<T> run(Function<SqlSession, Uni<T>> work) {
        return loop.call(() -> {
            Database open = database.orElseThrow(() -> new TailraceException(
                    ERROR_REASON_STATE_NOT_CONFIGURED,
                    "This needs the service's state database. Create an empty SQL Server database and a login that owns"
                            + " it, and set tailrace.state.url, tailrace.state.username and tailrace.state.password."));
            return migrate(open)
                    .chain(() -> open.withSession(work))
                    .onFailure(SqlFailure.class)
                    .transform(failure -> new TailraceException(
                            ERROR_REASON_STATE_UNAVAILABLE,
                            "Cannot use the state database: " + failure.getMessage()
                                    + ". Check the tailrace.state settings,"
                                    + " and that the login may create and change tables there.",
                            null,
                            failure));
        });
    }

    private Uni<Void> migrate(Database open) {
        return migrated
                ? Steps.done()
                : open.withSession(Migrations::run)
                        // Another replica may have made the same object between our check and our statement.
                        .onFailure(failure -> failure instanceof SqlFailure refused && refused.isDuplicate())
                        .retry()
                        .atMost(ATTEMPTS)
                        .invoke(() -> migrated = true);
    }
}
