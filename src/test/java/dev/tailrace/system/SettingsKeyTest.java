package dev.tailrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Start;
import dev.tailrace.system.harness.SystemTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A key that the settings give, and that no index enforces. */
class SettingsKeyTest extends SystemTest {
    @BeforeEach
    void twoRows() {
        db.track("keyed", "v int, code int NOT NULL");
        db.capture("INSERT keyed VALUES (10, 1), (20, 2)");
    }

    @Test
    void aShiftOntoKeysThatAreStillTakenIsRefused() {
        db.track("other", "id int PRIMARY KEY");
        Lsn before = db.head();
        db.capture("BEGIN TRAN; UPDATE keyed SET code = code + 1; INSERT other VALUES (1); COMMIT");

        assertRefused(earliest(), "KEY_REQUIRED").contains("dbo.keyed", "snapshot");
        assertRefused(earliest().withTables("keyed").withNetChanges(), "KEY_REQUIRED")
                .contains("share a key");
        assertThat(read(earliest().until(End.through(before)))).hasSize(2);
        assertThat(read(earliest().withTables("other"))).hasSize(1);
        assertThat(copy(from(Start.snapshot()).withTables("keyed")).changes())
                .extracting(Change::key)
                .containsExactly("2", "3");
    }

    @Test
    void movesOntoFreeKeysArriveAsDeletesAndInserts() {
        db.capture(
                "BEGIN TRAN; UPDATE keyed SET v = 0; UPDATE keyed SET code = code - 1; UPDATE keyed SET v = 1; COMMIT");
        db.capture("BEGIN TRAN; INSERT keyed VALUES (0, 7); DELETE keyed WHERE code = 7; COMMIT");
        db.capture("UPDATE keyed SET code = 9 WHERE code = 1");

        assertThat(read(earliest()))
                .extracting(change -> change.operation().name().charAt(0) + change.key())
                .containsExactly("I1", "I2", "U1", "U2", "D1", "I0", "D2", "I1", "U0", "U1", "I7", "D7", "D1", "I9");
    }
}
