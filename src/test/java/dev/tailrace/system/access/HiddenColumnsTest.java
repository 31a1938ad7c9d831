package dev.tailrace.system.access;

import static dev.tailrace.system.access.Guarded.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.protobuf.TextFormat;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Ddl;
import dev.tailrace.v1.ListSourcesRequest;
import dev.tailrace.v1.ListTablesRequest;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.Source;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Guarded.Shared.class)
class HiddenColumnsTest {
    private static final String[] HIDDEN = {"salary", "bonus", "serial", "vault", "integer: 77700"};
    private static final String ALL = "start { earliest {} } ";

    private static TailraceServiceGrpc.TailraceServiceBlockingStub as(Guarded guarded, String caller) {
        return TailraceServiceGrpc.newBlockingStub(guarded.channel(key(caller)));
    }

    private static List<SubscribeResponse> read(Guarded guarded, String caller, String request)
            throws TextFormat.ParseException {
        List<SubscribeResponse> messages = new ArrayList<>();
        as(guarded, caller)
                .subscribe(TextFormat.parse("source: 'main' end { caught_up {} } " + request, SubscribeRequest.class))
                .forEachRemaining(messages::add);
        return messages;
    }

    private static Status refusal(Guarded guarded, String request) {
        return catchThrowableOfType(StatusRuntimeException.class, () -> read(guarded, "clerk", request))
                .getStatus();
    }

    @Test
    void theStreamShowsNothingThatIsNotGranted(Guarded guarded) throws Exception {
        // Read first, so that the clerk is served from a cache that has everything.
        assertThat(read(guarded, "reader", ALL).toString()).contains(HIDDEN);

        List<SubscribeResponse> messages = read(guarded, "clerk", ALL);

        assertThat(messages.toString()).doesNotContain(HIDDEN);
        List<Change> changes = messages.stream()
                .flatMap(message -> message.getBatch().getTransactionsList().stream())
                .flatMap(transaction -> transaction.getChangesList().stream())
                .toList();
        assertThat(changes)
                .extracting(Change::getOperation)
                .containsExactly(Operation.OPERATION_INSERT, Operation.OPERATION_UPDATE, Operation.OPERATION_INSERT);
        assertThat(changes.get(1).getChangedList()).containsExactly(1);
        assertThat(messages.stream().flatMap(message -> message.getBatch().getDdlList().stream()))
                .extracting(Ddl::getCommand)
                .containsExactly("");
    }

    @Test
    void listsShowNothingThatIsNotGranted(Guarded guarded) {
        String tables = as(guarded, "clerk")
                .listTables(ListTablesRequest.newBuilder().setSource("main").build())
                .toString();

        assertThat(tables).contains("country", "colour").doesNotContain(HIDDEN);
        assertThat(as(guarded, "clerk")
                        .listSources(ListSourcesRequest.getDefaultInstance())
                        .getSourcesList())
                .extracting(Source::getName)
                .containsExactly("main");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            salary ; tables { table: 'person' columns: '%s' }
            bonus  ; tables { table: 'person' columns: '%s' }
            salary ; tables { table: 'person' when_changed: '%s' }
            salary ; tables { table: 'person' predicate: '%s > 5' }
            vault  ; tables { table: '%s' }
            """)
    void whatIsHiddenIsRefusedAsWhatDoesNotExistIs(String hidden, String request, Guarded guarded) {
        Status missing = refusal(guarded, ALL + request.formatted("nonesuch"));

        Status refused = refusal(guarded, ALL + request.formatted(hidden));

        assertThat(missing.getDescription()).doesNotContain(HIDDEN);
        assertThat(refused.getCode()).isEqualTo(missing.getCode());
        assertThat(refused.getDescription()).isEqualTo(missing.getDescription().replace("nonesuch", hidden));
    }

    @ParameterizedTest
    @CsvSource({"start { snapshot {} }", ALL + "net_changes: true", ALL + "partition { count: 2 }"})
    void whatWouldExposeAHiddenKeyIsDenied(String request, Guarded guarded) {
        Status refused = refusal(guarded, "tables { table: 'badge' } " + request);

        assertThat(refused.getCode()).isEqualTo(Status.Code.PERMISSION_DENIED);
        assertThat(refused.getDescription()).contains("need its key").doesNotContain(HIDDEN);
    }

    @Test
    void anotherCallersPositionOpensNoTable(Guarded guarded) throws Exception {
        List<SubscribeResponse> all = read(guarded, "reader", ALL);
        String position = all.getLast().getBatch().getPosition();

        assertThat(refusal(guarded, "start { position: '" + position + "' }").getDescription())
                .doesNotContain(HIDDEN);
    }
}
