package dev.tailrace.service.admin;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_LOGIN_FAILED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_UNAVAILABLE;

import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.sql.Pool;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlRow;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One of a source's logins. Confined to the source's loop. */
public record Login(Pool database, String setting) {
    /** Besides plain denials: no such view or column, no way into msdb, not db_owner, not on this platform. */
    private static final Set<Integer> CLOSED = Set.of(207, 208, 371, 916, 15247, 22904, 40515);

    public Uni<List<SqlRow>> rows(String sql, Object... parameters) {
        return database.withSession(session -> session.query(sql, List.of(parameters)));
    }

    public Uni<SqlRow> row(String sql) {
        return rows(sql).map(rows -> rows.get(0));
    }

    /** Absent if the login may not look. */
    public Uni<Optional<List<SqlRow>>> ifAllowed(String sql) {
        return rows(sql)
                .map(Optional::of)
                .onFailure(failure -> failure instanceof SqlFailure refused
                        && (refused.isDenied() || CLOSED.contains(refused.number())))
                .recoverWithItem(Optional.empty());
    }

    Uni<Long> run(String batch) {
        return database.withSession(session -> session.execute(batch, List.of()));
    }

    /** Names the settings at fault. */
    public TailraceException explain(SqlFailure failure) {
        return new TailraceException(
                failure.isLogin() ? ERROR_REASON_SOURCE_LOGIN_FAILED : ERROR_REASON_SOURCE_UNAVAILABLE,
                "Cannot examine the database: " + failure.getMessage() + ". " + remedy(),
                null,
                failure);
    }

    public String remedy() {
        return "Check %susername and its password, that the login has a user in the database, and the source's url and tls settings."
                .formatted(setting);
    }
}
