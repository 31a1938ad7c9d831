package dev.tailrace.service.sqlserver;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CDC_NOT_ENABLED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_LOGIN_FAILED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_MISCONFIGURED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_UNAVAILABLE;

import com.google.common.base.Throwables;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.CaptureSource;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.sql.Database;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.v1.ErrorReason;
import io.smallrye.mutiny.Uni;
import java.security.GeneralSecurityException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;

/** A {@link CaptureSource} that speaks T-SQL, and explains what goes wrong in the terms of the source's settings. */
public final class SqlServerSource implements CaptureSource {
    private final String name;
    private final Endpoint endpoint;
    private final Database database;
    private final SqlServerSession.Shared shared;

    public SqlServerSource(
            String name, Endpoint endpoint, Database database, Optional<ZoneId> zone, List<TableSettings> tables) {
        this.name = name;
        this.endpoint = endpoint;
        this.database = database;
        ServerClock clock = new ServerClock(name, zone);
        shared = new SqlServerSession.Shared(
                clock,
                new CommitLog(clock),
                new CatalogReader(tables),
                new Probe(),
                new ScanView(clock),
                new WeakHashMap<>(),
                new WeakHashMap<>());
    }

    @Override
    public <T> Uni<T> read(Function<CaptureSession, Uni<T>> work) {
        return database.withSession(
                        sql -> shared.clock().learnZone(sql).chain(() -> work.apply(new SqlServerSession(sql, shared))))
                .onFailure(SqlFailure.class)
                .transform(this::explain);
    }

    @Override
    public void close() {
        database.close();
    }

    private TailraceException explain(SqlFailure failure) {
        String setting = "tailrace.sources." + name + ".";
        if (failure.number() == SqlFailure.CANNOT_OPEN_DATABASE) {
            return explained(
                    ERROR_REASON_SOURCE_UNAVAILABLE,
                    failure,
                    "Check the database's name in " + setting + "url, and that the login has a user there.");
        }
        if (failure.isLogin()) {
            return explained(
                    ERROR_REASON_SOURCE_LOGIN_FAILED,
                    failure,
                    "Check " + setting + "username and " + setting + "password.");
        }
        if (failure.number() == SqlFailure.INVALID_OBJECT) {
            return new TailraceException(
                    ERROR_REASON_CDC_NOT_ENABLED,
                    "Change Data Capture is not enabled in database %s of source '%s'. Run EXEC sys.sp_cdc_enable_db there, then sys.sp_cdc_enable_table for each table."
                            .formatted(endpoint.database(), name),
                    null,
                    failure);
        }
        if (failure.isDenied()) {
            return explained(
                    ERROR_REASON_SOURCE_MISCONFIGURED,
                    failure,
                    "Run GRANT SELECT ON SCHEMA::cdc TO "
                            + TableName.quote(endpoint.username().isEmpty() ? "the user" : endpoint.username()) + ".");
        }
        if (Throwables.getCausalChain(failure).stream().anyMatch(GeneralSecurityException.class::isInstance)) {
            return explained(
                    ERROR_REASON_SOURCE_UNAVAILABLE,
                    failure,
                    "The server's certificate is not trusted for this host name. Set " + setting
                            + "tls-ca to the PEM file of its issuer and use a name that it lists, or set " + setting
                            + "tls=trust to encrypt without the check.");
        }
        return explained(
                ERROR_REASON_SOURCE_UNAVAILABLE,
                failure,
                "Check that SQL Server is running and can be reached at " + setting + "url.");
    }

    private TailraceException explained(ErrorReason reason, SqlFailure failure, String remedy) {
        return new TailraceException(
                reason,
                "Cannot read source '%s' at %s: %s. %s".formatted(name, endpoint, failure.getMessage(), remedy),
                null,
                failure);
    }
}
