package dev.tailrace.sandbox.tds;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.Server;
import dev.tailrace.sandbox.api.Session;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;

/** Stands in for the engine: answers a parameterised statement with its parameters, and a batch with {@link #next}. */
final class EchoServer implements Server, Session {
    static final String PASSWORD = "Wire-t3st";
    static final EchoServer INSTANCE = new EchoServer();
    static final SelfSignedCertificate CERTIFICATE;
    static final Listener LISTENER;

    static {
        try {
            CERTIFICATE = SelfSignedCertificate.generate(List.of("localhost", Listener.HOST));
            LISTENER = Listener.open(0, new Listener.Settings(INSTANCE, CERTIFICATE.context(), 16));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private volatile TypedValue next = new TypedValue(SqlType.of(SqlType.Kind.INT), 1);

    /** Batches will get two rows of three columns: one with this value first and last, then one of NULLs. */
    static void answerWith(SqlType type, Object value) {
        INSTANCE.next = new TypedValue(type, value);
    }

    @Override
    public Session login(String user, String password, String database, String application, Runnable disconnect) {
        if (!password.equals(PASSWORD)) {
            throw new SqlError(18456, 14, "Login failed for user '" + user + "'.");
        }
        return this;
    }

    @Override
    public void execute(String batch, Results results) {
        if (batch.equals("fail")) {
            results.error(new SqlError(208, "Invalid object name."));
            return;
        }
        results.columns(Collections.nCopies(3, new Column("c", next.type())));
        do {
            results.row(new Object[] {next.value(), null, next.value()});
        } while (batch.equals("endless"));
        results.row(new Object[3]);
        results.done(Results.Statement.SELECT, 2);
    }

    @Override
    public List<Argument> execute(String batch, String declarations, List<Argument> arguments, Results results) {
        if (batch.startsWith("fail")) {
            execute("fail", results);
        } else if (batch.startsWith("insert")) {
            results.done(
                    Results.Statement.INSERT, ((Number) arguments.get(0).value().value()).longValue());
        } else {
            TypedValue first = arguments.get(0).value();
            results.columns(List.of(new Column("c", first.type())));
            results.row(new Object[] {first.value()});
            results.done(Results.Statement.SELECT, 1);
        }
        return arguments.stream().filter(Argument::output).toList();
    }

    @Override
    public List<Argument> call(String procedure, List<Argument> arguments, Results results) {
        return execute(procedure, "", arguments, results);
    }

    @Override
    public int id() {
        return 51;
    }

    @Override
    public String database() {
        return "master";
    }

    @Override
    public void notePrepared(int handles) {}

    @Override
    public void close() {}
}
