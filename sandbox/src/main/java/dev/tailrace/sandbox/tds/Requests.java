package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Session;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Runs one session's batches and procedure calls, and keeps its prepared statements. */
final class Requests implements AutoCloseable {
    private static final Map<Integer, String> NUMBERED_PROCEDURES =
            Map.of(10, "sp_executesql", 11, "sp_prepare", 12, "sp_execute", 13, "sp_prepexec", 15, "sp_unprepare");
    private static final int BY_NUMBER = 0xFFFF;
    private static final byte NEXT_CALL = (byte) 0xFF;
    private static final int OUTPUT = 0x01;
    private static final int USE_DEFAULT = 0x02;
    private static final Pattern UNPREPARE = Pattern.compile("(?i)\\s*EXEC sp_unprepare (\\d{1,9});?");

    private record Prepared(String sql, String declarations) {}

    private final Session session;
    private final Map<Integer, Prepared> prepared = new HashMap<>();
    private int lastHandle;

    Requests(Session session) {
        this.session = session;
    }

    void run(Message request, Response response) {
        switch (request.type()) {
            case Message.SQL_BATCH -> batch(request, response);
            case Message.RPC -> calls(request, response);
            case Message.TRANSACTION -> session.execute(TransactionRequest.toSql(request), response);
            default ->
                throw new SqlError(4002, "The sandbox does not support TDS requests of type " + request.type() + ".");
        }
        session.notePrepared(prepared.size());
    }

    private void batch(Message request, Response response) {
        request.skipHeaders();
        String sql = request.text(request.body().remaining() / 2);
        // Microsoft's JDBC driver frees its handles with a batch, and the engine knows no handles.
        if (UNPREPARE.matcher(sql).lookingAt()
                && UNPREPARE.matcher(sql).replaceAll("").isBlank()) {
            UNPREPARE.matcher(sql).results().forEach(call -> prepared.remove(Integer.valueOf(call.group(1))));
        } else {
            session.execute(sql, response);
        }
    }

    private void calls(Message request, Response response) {
        request.skipHeaders();
        while (request.body().hasRemaining() && !response.fatal()) {
            String procedure = procedure(request);
            request.u16(); // Options.
            List<Argument> arguments = arguments(request);
            response.beginProcedure();
            try {
                Iterator<Argument> outputs =
                        call(procedure, arguments, response).iterator();
                response.returnStatus();
                for (int i = 0; i < arguments.size() && outputs.hasNext(); i++) {
                    if (arguments.get(i).output()) {
                        response.returnValue(i, outputs.next());
                    }
                }
            } catch (SqlError error) {
                response.error(error);
            }
            response.endProcedure(request.body().hasRemaining());
        }
    }

    private static String procedure(Message request) {
        int length = request.u16();
        if (length != BY_NUMBER) {
            return request.text(length);
        }
        String name = NUMBERED_PROCEDURES.get(request.u16());
        if (name == null) {
            throw new SqlError(2812, "The sandbox does not support server cursors.");
        }
        return name;
    }

    private static List<Argument> arguments(Message request) {
        var arguments = new ArrayList<Argument>();
        while (request.body().hasRemaining()) {
            byte nameLength = request.body().get();
            if (nameLength == NEXT_CALL) {
                break;
            }
            String name = request.text(Byte.toUnsignedInt(nameLength));
            int status = request.u8();
            TypedValue value = new ValueReader(request).read();
            if ((status & USE_DEFAULT) == 0) {
                arguments.add(new Argument(name, value, (status & OUTPUT) != 0));
            }
        }
        return arguments;
    }

    private List<Argument> call(String procedure, List<Argument> arguments, Response response) {
        return switch (procedure.toLowerCase(Locale.ROOT)) {
            case "sp_executesql" ->
                execute(new Prepared(text(arguments, 0), text(arguments, 1)), arguments, 2, response);
            case "sp_prepare" -> List.of(prepare(arguments));
            case "sp_prepexec" -> {
                var outputs = new ArrayList<>(List.of(prepare(arguments)));
                outputs.addAll(execute(find(lastHandle), arguments, 3, response));
                yield outputs;
            }
            case "sp_execute" -> {
                var outputs = new ArrayList<>(
                        arguments.stream().limit(1).filter(Argument::output).toList());
                outputs.addAll(execute(find(handle(arguments)), arguments, 1, response));
                yield outputs;
            }
            case "sp_unprepare" -> {
                prepared.remove(handle(arguments));
                yield List.of();
            }
            default -> session.call(procedure, arguments, response);
        };
    }

    private Argument prepare(List<Argument> arguments) {
        // A handle passed in is one that the client is done with.
        prepared.remove(handle(arguments));
        prepared.put(++lastHandle, new Prepared(text(arguments, 2), text(arguments, 1)));
        return new Argument(arguments.get(0).name(), new TypedValue(SqlType.of(SqlType.Kind.INT), lastHandle), true);
    }

    private Prepared find(int handle) {
        Prepared statement = prepared.get(handle);
        if (statement == null) {
            throw new SqlError(8179, "Could not find prepared statement with handle " + handle + ".");
        }
        return statement;
    }

    private List<Argument> execute(Prepared statement, List<Argument> arguments, int first, Response response) {
        return session.execute(
                statement.sql,
                statement.declarations,
                arguments.stream().skip(first).toList(),
                response);
    }

    private static int handle(List<Argument> arguments) {
        if (arguments.isEmpty()) {
            throw new SqlError(201, "The procedure expects parameter '@handle', which was not supplied.");
        }
        return arguments.get(0).value().value() instanceof Number handle ? handle.intValue() : 0;
    }

    private static String text(List<Argument> arguments, int index) {
        return index < arguments.size()
                ? Objects.toString(arguments.get(index).value().value(), "")
                : "";
    }

    @Override
    public void close() {
        session.close();
    }
}
