package dev.tailrace.bench.side;

import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.process.Workspace;
import dev.tailrace.bench.reader.DriverReader;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Server;
import dev.tailrace.bench.tally.Job;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** The bare driver, which is the least that any reader of the change table can cost. */
public final class Driver extends Side {
    public Driver(Server server, List<String> options) throws IOException {
        super("driver", server, Jvm.piped("driver", options, Workspace.program(DriverReader.class)));
    }

    @Override
    public Job fromNow(Database database) throws SQLException {
        return after(database, database.head());
    }

    public Job after(Database database, String lsn) {
        Server server = database.server();
        return Job.EMPTY
                .with("host", server.host())
                .with("port", server.port())
                .with("user", server.user())
                .with("password", server.password())
                .with("database", database.name())
                .with("columns", database.layout().names())
                .with("after", lsn);
    }
}
