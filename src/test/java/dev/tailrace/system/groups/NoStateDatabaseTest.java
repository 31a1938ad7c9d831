package dev.tailrace.system.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.NamedSubscriptions;
import dev.tailrace.client.SourceException;
import dev.tailrace.client.Start;
import dev.tailrace.system.harness.SystemTest;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class NoStateDatabaseTest extends SystemTest {
    @Test
    void everyCallSaysHowToSetOneUp() {
        NamedSubscriptions named = service.client().subscriptions();
        List<ThrowingCallable> calls = List.of(
                () -> named.create("a", earliest()),
                named::list,
                () -> named.reset("a", Start.now()),
                () -> named.delete("a"),
                () -> new Member(service.client(), "a", change -> {}).subscription.await());

        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOf(SourceException.class)
                        .hasMessageContainingAll("STATE_NOT_CONFIGURED", "Create an empty", "tailrace.state.url"));
    }
}
