package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.Routine.Parameter;
import dev.tailrace.sandbox.engine.Extension.Host;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each database's {@link Capture}, behind the checks that the system procedures begin with. */
final class Captures {
    final Host host;
    private final Map<Database, Capture> byDatabase = new ConcurrentHashMap<>();

    Captures(Host host) {
        this.host = host;
    }

    void procedure(String name, Routine.ProcedureBody body, Parameter... parameters) {
        host.register("sys", name, new Routine.Procedure(List.of(parameters), body));
    }

    Capture of(Database database) {
        return byDatabase.computeIfAbsent(database, key -> new Capture(host, key));
    }

    Capture enabled(Context context) {
        Database database = context.database();
        if (!database.cdcEnabled()) {
            throw new SqlError(22901, "The database '" + database.name() + "' is not enabled for Change Data Capture.");
        }
        return of(database);
    }

    boolean onAzure() {
        return host.platform() == Platform.AZURE_SQL;
    }

    Capture owned(Context context) {
        requireOwner(context);
        return enabled(context);
    }

    /** Azure SQL Database has no sysadmin, and lets db_owner enable and disable a database. */
    void requireEnabler(Context context) {
        if (onAzure()) {
            requireOwner(context);
        } else {
            requireSysadmin(context);
        }
    }

    private static void requireOwner(Context context) {
        if (!context.access().owner()) {
            throw new SqlError(
                    22904, "Caller is not authorized to initiate the requested action. DBO privileges are required.");
        }
    }

    static void requireSysadmin(Context context) {
        if (!context.access().sysadmin()) {
            throw new SqlError(
                    22902,
                    "Caller is not authorized to initiate the requested action. Sysadmin privileges are required.");
        }
    }

    List<Capture> all() {
        return List.copyOf(byDatabase.values());
    }

    void put(Capture capture) {
        byDatabase.put(capture.database, capture);
    }

    void remove(Database database) {
        Capture capture = byDatabase.remove(database);
        if (capture != null) {
            capture.jobs.drop();
        }
    }
}
