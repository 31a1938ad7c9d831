package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.show;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Operation;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.system.harness.SystemTest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each subscriber's own view of the same four changes. */
class FiltersTest extends SystemTest {
    private static final TableSelection BOAT = TableSelection.of("boat");

    @BeforeEach
    void changeABoat() {
        db.track("Boat", "Id int PRIMARY KEY, Region varchar(2), Price decimal(20, 2)");
        db.capture(
                "INSERT Boat VALUES (1, 'US', 1)",
                "UPDATE Boat SET Region = 'EU'",
                "UPDATE Boat SET Price = 123456789012345678.91",
                "DELETE Boat");
    }

    @Test
    void operationsAndColumnsAreSelected() {
        assertThat(view(BOAT.withOperations(Operation.INSERT, Operation.DELETE).withColumns("[REGION]", "id")))
                .containsExactly("insert Boat [1, US]", "delete Boat [1, EU]");
        assertThat(view(BOAT.withColumns("Region")))
                .containsExactly("insert Boat [US]", "update Boat [US] [EU]", "delete Boat [EU]");
    }

    @Test
    void updatesAreNarrowedToWhatChanged() {
        TableSelection updates = BOAT.withOperations(Operation.UPDATE).withWhenChanged("region");

        assertThat(view(updates)).containsExactly("update Boat [1, US, 1.00] [1, EU, 1.00]");
        assertThat(view(updates.withOnlyChangedColumns())).containsExactly("update Boat [1, US, -] [1, EU, -]");
        assertThat(view(BOAT.withWhenChanged("region").withoutBefore()))
                .containsExactly(
                        "insert Boat [1, US, 1.00]", "update Boat [-, -, -] [1, EU, 1.00]", "delete Boat [1, -, -]");
    }

    @Test
    void aRowEntersAPredicateAsAnInsertAndLeavesItAsADelete() {
        assertThat(view(BOAT.where("Region == 'EU' && Price < 2").withOnlyChangedColumns()))
                .containsExactly("insert Boat [1, EU, 1.00]", "delete Boat [1, EU, 1.00]");
        assertThat(view(BOAT.where("Price > decimal('123456789012345678.90')").withColumns("Id")))
                .containsExactly("insert Boat [1]", "delete Boat [1]");
        assertThat(view(BOAT.where("Price > decimal('123456789012345678.91')"))).isEmpty();
    }

    @Test
    void filtersThatCannotBeRightAreRefusedByName() {
        db.track("odd", "id int PRIMARY KEY, note text, wide ntext, picture image, twice AS id * 2");
        db.capture();

        assertInvalid(earliest(), BOAT.withColumns("Colour"), "Colour");
        assertInvalid(earliest(), BOAT.where("Colour == 1"), "Colour");
        assertInvalid(earliest(), BOAT.where("Region > 1"), "predicate");
        assertInvalid(earliest(), BOAT.where("Id == 1" + " || Id == 1".repeat(5_000)), "more than");
        for (String column : List.of("note", "wide", "picture", "twice")) {
            assertInvalid(earliest(), TableSelection.of("odd").where(column + " != null"), column);
        }
    }

    @Test
    void filtersThatWouldLeaveASnapshotsCopyWrongAreRefusedByName() {
        db.track("derived", "n int NOT NULL, twice AS n * 2 PERSISTED NOT NULL PRIMARY KEY");
        db.capture();
        SubscriptionRequest snapshot = from(Start.snapshot());

        assertInvalid(snapshot, BOAT.withOperations(Operation.INSERT), "operation filter");
        assertInvalid(snapshot, BOAT.withColumns("Price"), "key column Id");
        assertInvalid(snapshot, BOAT.withWhenChanged("Region"), "Price");
        assertRefused(snapshot.withTables("derived"), "KEY_REQUIRED").contains("dbo.derived", "computed");
    }

    private List<String> view(TableSelection selection) {
        return show(read(earliest().withTables(selection)));
    }

    private void assertInvalid(SubscriptionRequest request, TableSelection selection, String named) {
        assertRefused(request.withTables(selection), "INVALID_FILTER").contains(named);
    }
}
