package dev.tailrace.sandbox;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.Server;
import dev.tailrace.sandbox.api.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Writes a JSON line for each request before the server runs it. Parameter values are left out. */
final class StatementLog implements Server {
    private final Server server;
    private final OutputStream file;

    StatementLog(Server server, OutputStream file) {
        this.server = server;
        this.file = file;
    }

    @Override
    public Session login(String user, String password, String database, String application, Runnable disconnect) {
        Session session = server.login(user, password, database, application, disconnect);
        return new Session() {
            @Override
            public int id() {
                return session.id();
            }

            @Override
            public String database() {
                return session.database();
            }

            @Override
            public void execute(String batch, Results results) {
                write(application, batch);
                session.execute(batch, results);
            }

            @Override
            public List<Argument> execute(
                    String batch, String declarations, List<Argument> arguments, Results results) {
                write(application, batch);
                return session.execute(batch, declarations, arguments, results);
            }

            @Override
            public List<Argument> call(String procedure, List<Argument> arguments, Results results) {
                write(application, "EXEC " + procedure);
                return session.call(procedure, arguments, results);
            }

            @Override
            public void notePrepared(int handles) {
                session.notePrepared(handles);
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }

    private synchronized void write(String application, String sql) {
        String line = "{\"application\":\"" + escape(application) + "\",\"sql\":\"" + escape(sql) + "\"}\n";
        try {
            file.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new IllegalStateException("Cannot write the statement log", e);
        }
    }

    private static String escape(String text) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(text));
    }
}
