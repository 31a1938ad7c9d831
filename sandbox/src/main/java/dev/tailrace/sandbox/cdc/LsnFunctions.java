package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.types.Types;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The scalar functions {@code sys.fn_cdc_*}. */
final class LsnFunctions {
    private final Captures captures;

    private LsnFunctions(Captures captures) {
        this.captures = captures;
    }

    static void register(Captures captures) {
        var functions = new LsnFunctions(captures);
        functions.add("get_max_lsn", Sql.LSN, (context, none) -> max(context));
        functions.add("get_min_lsn", Sql.LSN, functions::min, Types.SYSNAME);
        functions.add(
                "increment_lsn",
                Sql.LSN,
                (context, given) -> given[0] instanceof byte[] lsn ? Lsn.plus(lsn, 1) : null,
                Sql.LSN);
        functions.add(
                "decrement_lsn",
                Sql.LSN,
                (context, given) -> given[0] instanceof byte[] lsn ? Lsn.plus(lsn, -1) : null,
                Sql.LSN);
        functions.add("map_lsn_to_time", Types.DATETIME, (context, given) -> time(context, given[0]), Sql.LSN);
        functions.add(
                "map_time_to_lsn",
                Sql.LSN,
                (context, given) -> atTime(context, Sql.text(given[0]), given[1]),
                Types.nvarchar(30),
                Types.DATETIME);
        functions.add("is_bit_set", Types.BIT, (context, given) -> isSet(given[0], given[1]), Types.INT, Sql.MASK);
        functions.add("get_column_ordinal", Types.INT, functions::ordinal, Types.SYSNAME, Types.SYSNAME);
        functions.add(
                "has_column_changed",
                Types.BIT,
                (context, given) -> isSet(functions.ordinal(context, given), given[2]),
                Types.SYSNAME,
                Types.SYSNAME,
                Sql.MASK);
    }

    private void add(String name, SqlType returns, Routine.ScalarBody body, SqlType... parameters) {
        captures.host.register(
                "sys", "fn_cdc_" + name, new Routine.ScalarFunction(Arrays.asList(parameters), returns, body));
    }

    static @Nullable Object max(Context context) {
        return Metadata.newest(context, "start_lsn");
    }

    /** Zeros for an instance that is unknown or hidden, and NULL for one that capture has not reached. */
    private @Nullable Object min(Context context, @Nullable Object[] arguments) {
        Object max = max(context);
        Instance instance = captures.of(context.database())
                .instances
                .readable(context, arguments[0])
                .orElse(null);
        if (instance == null) {
            return new byte[Lsn.BYTES];
        }
        Object start = Metadata.start(context, instance);
        return Lsn.atMost(start, max) ? start : null;
    }

    static @Nullable Object time(Context context, @Nullable Object lsn) {
        return lsn == null
                ? null
                : Sql.value(context, "SELECT tran_end_time FROM cdc.lsn_time_mapping WHERE start_lsn = @p1", lsn);
    }

    static @Nullable Object atTime(Context context, String relation, @Nullable Object time) {
        String condition = switch (relation.strip().toLowerCase(Locale.ROOT)) {
            case "largest less than" -> "< @p1 ORDER BY tran_end_time DESC, start_lsn DESC";
            case "largest less than or equal" -> "<= @p1 ORDER BY tran_end_time DESC, start_lsn DESC";
            case "smallest greater than" -> "> @p1 ORDER BY tran_end_time, start_lsn";
            case "smallest greater than or equal" -> ">= @p1 ORDER BY tran_end_time, start_lsn";
            default -> null;
        };
        return condition == null || time == null
                ? null
                : Sql.value(
                        context,
                        "SELECT TOP 1 start_lsn FROM cdc.lsn_time_mapping WHERE tran_end_time " + condition,
                        time);
    }

    private @Nullable Object ordinal(Context context, @Nullable Object[] arguments) {
        return captures.of(context.database())
                .instances
                .readable(context, arguments[0])
                .map(instance -> Sql.value(
                        context,
                        "SELECT column_ordinal FROM cdc.captured_columns WHERE object_id = @p1 AND column_name = @p2",
                        instance.id(),
                        arguments[1]))
                .orElse(null);
    }

    private static @Nullable Object isSet(@Nullable Object ordinal, @Nullable Object mask) {
        return ordinal instanceof Long bit && mask instanceof byte[] bits ? (Object) ChangeRows.isSet(bits, bit) : null;
    }
}
