package dev.tailrace.sandbox.cdc;

import static dev.tailrace.sandbox.catalog.Routine.Parameter.optional;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.cdc.Jobs.Settings;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that show and steer the jobs. */
final class JobProcedures {
    private static final String CAPTURE = "capture";
    private static final String CLEANUP = "cleanup";
    private static final String SETTINGS =
            "maxtrans int, maxscans int, continuous bit, pollinginterval bigint, retention bigint, threshold bigint";

    private final Captures captures;

    private JobProcedures(Captures captures) {
        this.captures = captures;
    }

    static void register(Captures captures) {
        var procedures = new JobProcedures(captures);
        var type = optional("@job_type", Types.nvarchar(20), CAPTURE);
        if (!captures.onAzure()) {
            captures.procedure("sp_cdc_start_job", procedures::start, type);
            captures.procedure("sp_cdc_stop_job", procedures::stop, type);
        }
        captures.procedure("sp_cdc_help_jobs", procedures::help);
        captures.procedure(
                "sp_cdc_change_job",
                procedures::change,
                type,
                optional("@maxtrans", Types.INT, null),
                optional("@maxscans", Types.INT, null),
                optional("@continuous", Types.BIT, null),
                optional("@pollinginterval", Types.BIGINT, null),
                optional("@retention", Types.BIGINT, null),
                optional("@threshold", Types.BIGINT, null));
        captures.procedure(
                "sp_cdc_scan",
                procedures::scan,
                optional("@maxtrans", Types.INT, null),
                optional("@maxscans", Types.INT, null),
                optional("@continuous", Types.TINYINT, 0L),
                optional("@pollinginterval", Types.BIGINT, 0L));
    }

    /** {@code msdb.dbo.cdc_jobs} does not exist until a database is enabled. */
    static void defineJobsTable(Captures captures) {
        var columns = Columns.of("database_id int, job_type nvarchar(20), job_id uniqueidentifier, " + SETTINGS);
        var view = new Routine.TableFunction(List.of(), columns, (context, none) -> {
            if (!context.access().hasOnSchema("SELECT", "dbo")) {
                throw new SqlError(
                        229,
                        14,
                        "The SELECT permission was denied on the object 'cdc_jobs', database 'msdb', schema 'dbo'.");
            }
            return captures.all().stream()
                    .flatMap(capture -> types(capture)
                            .map(type -> row(capture, type, capture.database.id(), type, id(capture, type))))
                    .toList();
        });
        captures.host.databases().stream()
                .filter(database -> database.name().equals("msdb")
                        && database.object("dbo", "cdc_jobs").isEmpty())
                .forEach(msdb -> captures.host.run(msdb, context -> {
                    context.define("dbo", "cdc_jobs", view);
                    return view;
                }));
    }

    /** Azure SQL Database keeps the settings in the database itself. */
    static void defineLocalJobsTable(Context context, Captures captures) {
        if (captures.onAzure()) {
            var columns = Columns.of("job_type nvarchar(20), " + SETTINGS);
            context.define("cdc", "cdc_jobs", new Routine.TableFunction(List.of(), columns, (caller, none) -> {
                Capture capture = captures.of(caller.database());
                return types(capture)
                        .map(type -> Arrays.copyOfRange(row(capture, type, type, type, type), 2, 9))
                        .toList();
            }));
        }
    }

    private Capture underAgent(Context context) {
        Capture capture = captures.owned(context);
        if (!captures.host.agent().get()) {
            throw new SqlError(
                    22022, "SQLServerAgent is not currently running so it cannot be notified of this action.");
        }
        return capture;
    }

    private void start(Context context, @Nullable Object[] arguments, Results results) {
        Capture capture = underAgent(context);
        String type = type(capture, arguments[0]);
        if (type.equals(CLEANUP)) {
            Cleanup.expired(context, capture);
        } else if (capture.jobs.running()) {
            throw refused("run", name(capture, type), "already running");
        } else {
            capture.jobs.start();
        }
        results.info(14243, "Job '" + name(capture, type) + "' started successfully.");
    }

    private void stop(Context context, @Nullable Object[] arguments, Results results) {
        Capture capture = underAgent(context);
        String type = type(capture, arguments[0]);
        if (type.equals(CLEANUP) || !capture.jobs.running()) {
            throw refused("stop", name(capture, type), "not currently running");
        }
        capture.jobs.stop().run();
        results.info(14254, "Job '" + name(capture, type) + "' stopped successfully.");
    }

    private void help(Context context, @Nullable Object[] arguments, Results results) {
        Capture capture = captures.owned(context);
        Sql.send(
                results,
                Columns.of("job_id uniqueidentifier, job_type nvarchar(20), job_name sysname, " + SETTINGS),
                types(capture)
                        .map(type -> row(capture, type, id(capture, type), type, name(capture, type)))
                        .toList());
    }

    private void change(Context context, @Nullable Object[] arguments, Results results) {
        Capture capture = captures.owned(context);
        boolean cleanup = type(capture, arguments[0]).equals(CLEANUP);
        if (Stream.of(arguments).skip(cleanup ? 1 : 5).limit(4).anyMatch(value -> value != null)) {
            throw new SqlError(cleanup ? 22996 : 22995, "A setting was given that does not apply to this type of job.");
        }
        if (captures.onAzure() && (arguments[3] != null || arguments[4] != null)) {
            throw Errors.unsupported("Changing when Azure SQL Database's scheduler runs");
        }
        Settings old = capture.jobs.settings();
        capture.jobs.change(new Settings(
                setting("@maxtrans", arguments[1], old.maxTransactions(), 1, Integer.MAX_VALUE),
                setting("@maxscans", arguments[2], old.maxScans(), 1, Integer.MAX_VALUE),
                arguments[3] instanceof Boolean continuous ? continuous : old.continuous(),
                setting("@pollinginterval", arguments[4], old.pollingInterval(), 0, 86_400),
                setting("@retention", arguments[5], old.retention(), 1, 52_494_800),
                setting("@threshold", arguments[6], old.threshold(), 1, Long.MAX_VALUE)));
    }

    private void scan(Context context, @Nullable Object[] arguments, Results results) {
        Capture capture = captures.owned(context);
        if (capture.jobs.running()) {
            throw new SqlError(
                    22903,
                    "Another connection is already running 'sp_replcmds' for Change Data Capture in the current database.");
        }
        setting("@continuous", arguments[2], 0, 0, 0);
        Scanner.requireNoTransaction(context);
        capture.scanner.scan(
                context,
                setting("@maxtrans", arguments[0], Settings.DEFAULT.maxTransactions(), 1, Integer.MAX_VALUE),
                setting("@maxscans", arguments[1], Settings.DEFAULT.maxScans(), 1, Integer.MAX_VALUE));
    }

    static long setting(String name, @Nullable Object given, long fallback, long least, long most) {
        long value = given instanceof Long number ? number : fallback;
        if (value < least || value > most) {
            throw new SqlError(22970, "The value of " + name + " must be between " + least + " and " + most + ".");
        }
        return value;
    }

    private static String type(Capture capture, @Nullable Object argument) {
        String type = Sql.text(argument).strip().toLowerCase(Locale.ROOT);
        if (!type.equals(CAPTURE) && !type.equals(CLEANUP)) {
            throw new SqlError(
                    22992, "The job type '" + type + "' is not supported. It must be N'capture' or N'cleanup'.");
        }
        if (!capture.jobs.exist()) {
            throw new SqlError(
                    22993, "The Change Data Capture " + type + " job does not exist until a table is enabled.");
        }
        return type;
    }

    private static Stream<String> types(Capture capture) {
        return capture.jobs.exist() ? Stream.of(CAPTURE, CLEANUP) : Stream.empty();
    }

    private static Object[] row(Capture capture, String type, Object first, Object second, Object third) {
        Settings is = capture.jobs.settings();
        return type.equals(CAPTURE)
                ? Sql.row(
                        first,
                        second,
                        third,
                        is.maxTransactions(),
                        is.maxScans(),
                        is.continuous(),
                        is.pollingInterval(),
                        0L,
                        0L)
                : Sql.row(first, second, third, 0L, 0L, false, 0L, is.retention(), is.threshold());
    }

    private static String name(Capture capture, String type) {
        return "cdc." + capture.database.name() + "_" + type;
    }

    private static UUID id(Capture capture, String type) {
        return UUID.nameUUIDFromBytes(name(capture, type).getBytes(StandardCharsets.UTF_8));
    }

    private static SqlError refused(String verb, String job, String state) {
        return new SqlError(
                22022,
                "SQLServerAgent Error: Request to " + verb + " job " + job + " refused because the job is " + state
                        + ".");
    }
}
