package dev.tailrace.system.admin;

import dev.tailrace.client.admin.Admin;
import dev.tailrace.system.harness.Cli;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.Service;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import dev.tailrace.v1.ResetSubscriptionRequest;
import java.util.List;

/** One database as two sources of a service: with the admin login, and with the reader's alone. */
record Site(Database db, Service service, String name) {
    Admin admin() {
        return service.client().admin(name);
    }

    Admin reader() {
        return service.client().admin(name + "r");
    }

    Program cli(String command, String... arguments) {
        return Cli.start(service.endpoint(), name, command, arguments);
    }

    Program readerCli(String command, String... arguments) {
        return Cli.start(service.endpoint(), name + "r", command, arguments);
    }

    /** As sqlcmd does it, though with no regard for strings: any line that says GO ends a batch. */
    void runScript(String script) {
        db.run(script.split("(?im)^\\s*GO\\s*$"));
    }

    List<String> instances() {
        return db.column("SELECT capture_instance FROM cdc.change_tables ORDER BY object_id");
    }

    List<String> columns(String instance) {
        return db.column(
                "SELECT column_name FROM cdc.captured_columns AS c JOIN cdc.change_tables AS t ON t.object_id = c.object_id"
                        + " WHERE capture_instance = " + Database.literal(instance) + " ORDER BY column_ordinal");
    }

    /** Makes a named subscription at the head, and returns how plans name it. */
    String subscribe(String table) {
        named().createSubscription(CreateSubscriptionRequest.newBuilder()
                .setName(name + "-" + table)
                .setSource(name)
                .addTables(dev.tailrace.v1.TableSelection.newBuilder().setTable(table))
                .setStart(now())
                .build());
        return "subscription " + name + "-" + table;
    }

    void catchUp(String table) {
        named().resetSubscription(ResetSubscriptionRequest.newBuilder()
                .setName(name + "-" + table)
                .setStart(now())
                .build());
    }

    private dev.tailrace.v1.Start now() {
        return dev.tailrace.v1.Start.newBuilder().setAfterLsn(db.head().text()).build();
    }

    private NamedSubscriptionServiceGrpc.NamedSubscriptionServiceBlockingStub named() {
        return NamedSubscriptionServiceGrpc.newBlockingStub(service.stub().getChannel());
    }
}
