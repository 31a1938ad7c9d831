package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.show;
import static dev.tailrace.system.harness.Database.ID_AND_V;
import static dev.tailrace.system.harness.SqlServer.READER;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Start;
import dev.tailrace.client.TableSelection;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.SystemTest;
import org.junit.jupiter.api.Test;

/** The service reads as a login with few grants, and says which one is missing. */
class PermissionsTest extends SystemTest {
    @Test
    void itsConnectionsCarryAnApplicationNameAndTheReadersLogin() {
        db.track("t");
        follow(earliest()).awaitCaughtUp();

        assertThat(db.serviceSessions("login_name")).containsOnly(READER);
    }

    @Test
    void aMaskedColumnFailsOnlyItsSubscribersUntilTheLoginMayUnmask() {
        db.track("t", "id int PRIMARY KEY, card varchar(20) MASKED WITH (FUNCTION = 'default()')");
        db.capture("INSERT t VALUES (1, '4111')");

        assertRefused(earliest(), "COLUMN_UNREADABLE").contains("card", "dbo.t", "UNMASK");
        assertThat(show(read(earliest().withTables(TableSelection.of("t").withColumns("id")))))
                .containsExactly("insert t [1]");

        db.run("GRANT UNMASK TO " + READER);
        assertThat(show(read(earliest()))).containsExactly("insert t [1, 4111]");
    }

    @Test
    void aGatedInstanceIsRefusedUntilTheLoginHoldsTheRole() {
        db.track("open_to_all");
        db.create("gated", ID_AND_V);
        db.enable("gated", "@role_name = N'auditors'");
        db.capture("INSERT open_to_all VALUES (1, 0)", "INSERT gated VALUES (2, 0)");

        assertRefused(earliest().withTables("gated"), "TABLE_UNREADABLE").contains("dbo.gated", "auditors");
        assertThat(ids(read(earliest().withTables("open_to_all")))).containsExactly(1);

        db.run("ALTER ROLE auditors ADD MEMBER " + READER);
        assertThat(ids(read(earliest()))).containsExactly(1, 2);
    }

    @Test
    void aMissingGrantOnATableIsNamedAndNeverTakenForAnEmptyTable() {
        db.track("t");
        db.run("CREATE TABLE ungranted (" + ID_AND_V + ")");
        db.enable("ungranted");
        db.capture("INSERT t VALUES (1, 0)", "INSERT ungranted VALUES (2, 0)");

        assertRefused(earliest(), "TABLE_UNREADABLE").contains("dbo_ungranted", "Grant it SELECT");
        assertThat(ids(read(earliest().withTables("t")))).containsExactly(1);
    }

    @Test
    void aMissingGrantOnTheCdcSchemaIsNamed() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)", "REVOKE SELECT ON SCHEMA::cdc FROM " + READER);

        assertRefused(earliest(), "SOURCE_MISCONFIGURED").contains("GRANT SELECT ON SCHEMA::cdc");
    }

    @Test
    void withoutTheScanViewALaterCommitShowsThatASnapshotIsConsistent() {
        db.track("t");
        db.track("other");
        db.capture("INSERT t VALUES (1, 0)", "REVOKE VIEW DATABASE STATE FROM " + READER);
        db.startCapture();
        Collector snapshot = follow(from(Start.snapshot()).withTables("t"));

        await("the copy to be consistent").until(() -> {
            db.run("INSERT other SELECT COUNT(*), 0 FROM other");
            return snapshot.batches().stream().anyMatch(Batch::caughtUp);
        });

        assertThat(show(snapshot.changes())).containsExactly("read t [1, 0]");
    }
}
