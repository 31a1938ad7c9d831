package dev.tailrace.system;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SystemTest;
import org.junit.jupiter.api.Test;

/** A client that dies never cancels its call. */
class KilledClientTest extends SystemTest {
    @Test
    void aClientWhoseProcessIsKilledIsCleanedUp() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");
        awaitNoSubscription();
        Program client = cli("tail", "--from", "earliest", "--format", "json");
        client.awaitOutput("insert");
        assertThat(service.heap().subscriptions()).isOne();

        client.kill();

        awaitNoSubscription();
    }

    private void awaitNoSubscription() {
        await("no subscription in the heap").until(() -> service.heap().subscriptions() == 0);
    }
}
