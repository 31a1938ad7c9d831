package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Session;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Platform;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** A session whose answers come as text: values apart by commas, rows by semicolons, or else the error's number. */
record Client(Session session) {
    static Engine engine(Extension... extensions) {
        Engine engine = new Engine(
                new Engine.Options("secret", ZoneId.of("Europe/Berlin"), 2022, Platform.SQL_SERVER),
                List.of(extensions));
        of(engine, "sa", "master").run("CREATE DATABASE shop");
        return engine;
    }

    static Client of(Engine engine, String login, String database) {
        return new Client(engine.login(login, "secret", database, "tests", () -> {}));
    }

    /** Runs batches that must succeed. */
    Client run(String... batches) {
        for (String batch : batches) {
            session.execute(batch, new Collector());
        }
        return this;
    }

    String ask(String sql) {
        return ask(sql, "");
    }

    String ask(String sql, String declarations, TypedValue... parameters) {
        Collector results = new Collector();
        try {
            if (declarations.isEmpty()) {
                session.execute(sql, results);
            } else {
                var arguments = Arrays.stream(parameters).map(value -> new Argument("", value, false));
                session.execute(sql, declarations, arguments.toList(), results);
            }
        } catch (SqlError error) {
            return "error " + error.number();
        }
        return results.rows.stream()
                .map(row -> Arrays.stream(row).map(Client::show).collect(Collectors.joining(",")))
                .collect(Collectors.joining(";"));
    }

    private static String show(Object value) {
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
        }
        if (value instanceof TypedValue variant) {
            return show(variant.value());
        }
        return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
    }
}
