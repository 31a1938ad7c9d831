package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.script.ScriptedServer;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Column;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.EraseRowRequest;
import dev.tailrace.v1.EraseRowResponse;
import dev.tailrace.v1.GetHistoryRequest;
import dev.tailrace.v1.GetHistoryResponse;
import dev.tailrace.v1.GetRowAsOfRequest;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.HistoryCoverage;
import dev.tailrace.v1.HistoryOutline;
import dev.tailrace.v1.HistoryServiceGrpc;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.RowState;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Transaction;
import dev.tailrace.v1.Value;
import io.grpc.InsecureServerCredentials;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryCommandsTest extends CommandTest {
    private static final CoveredSpan SPAN = CoveredSpan.newBuilder()
            .setFrom(ScriptedServer.COMMIT)
            .setTo(ScriptedServer.COMMIT)
            .addColumns("Id")
            .addOperations(Operation.OPERATION_UPDATE)
            .setGapBefore("It was restored.")
            .build();

    private final List<GetHistoryResponse> responses = new ArrayList<>();
    private final List<EraseRowRequest> erased = new CopyOnWriteArrayList<>();

    @AutoClose
    private final ScriptedServer past =
            new ScriptedServer(InsecureServerCredentials.create(), new HistoryServiceGrpc.HistoryServiceImplBase() {
                @Override
                public void getHistory(GetHistoryRequest request, StreamObserver<GetHistoryResponse> out) {
                    responses.forEach(out::onNext);
                    out.onCompleted();
                }

                @Override
                public void getRowAsOf(GetRowAsOfRequest request, StreamObserver<GetRowAsOfResponse> out) {
                    out.onNext(GetRowAsOfResponse.newBuilder()
                            .setState(RowState.ROW_STATE_UNKNOWN)
                            .setWhyUnknown("Too early.")
                            .setCoverage(coverage(false))
                            .build());
                    out.onCompleted();
                }

                @Override
                public void eraseRow(EraseRowRequest request, StreamObserver<EraseRowResponse> out) {
                    erased.add(request);
                    out.onNext(EraseRowResponse.getDefaultInstance());
                    out.onCompleted();
                }
            });

    @BeforeEach
    void script() {
        TableSchema schema = TableSchema.newBuilder()
                .setId(1)
                .setQualifiedName("dbo.T")
                .addKey(0)
                .addColumns(Column.newBuilder().setName("Id").setType("int"))
                .addColumns(Column.newBuilder().setName("=By\"").setType("nvarchar"))
                .build();
        Value id = Value.newBuilder().setInteger(-1).build();
        Change.Builder update = Change.newBuilder()
                .setSchemaId(1)
                .setOperation(Operation.OPERATION_UPDATE)
                .addChanged(1)
                .addBefore(id)
                .addBefore(Value.newBuilder().setAbsent(Absent.ABSENT_NULL))
                .addAfter(id)
                .addAfter(Value.newBuilder().setText("@ann"));
        Change.Builder delete = Change.newBuilder()
                .setSchemaId(1)
                .setOperation(Operation.OPERATION_DELETE)
                .addBefore(id)
                .addBefore(Value.newBuilder().setText(""));
        responses.add(GetHistoryResponse.newBuilder()
                .setOutline(HistoryOutline.newBuilder()
                        .addAllColumns(List.of("Id", "=By\"", "New"))
                        .setChangedByColumn("=By\""))
                .build());
        responses.add(GetHistoryResponse.newBuilder().setSchema(schema).build());
        responses.add(GetHistoryResponse.newBuilder()
                .setBatch(Batch.newBuilder()
                        .addTransactions(Transaction.newBuilder()
                                .setLsn("0x00000000000000000001")
                                .addChanges(update)
                                .addChanges(delete)))
                .build());
    }

    private static HistoryCoverage coverage(boolean complete) {
        return HistoryCoverage.newBuilder()
                .setTable("dbo.T")
                .setComplete(complete)
                .addSpans(SPAN)
                .build();
    }

    private void end(boolean complete) {
        responses.add(
                GetHistoryResponse.newBuilder().setCoverage(coverage(complete)).build());
    }

    private Result ask(String words) {
        return run((words + " --server " + ScriptedServer.stopped() + "," + past.address()).split(" ", -1));
    }

    @Test
    void csvTellsNullFromEmptyAndFromUnrecorded() {
        end(true);

        Result result = ask("export T --format CSV");

        String commit = "1970-01-01T00:00:00.000Z,0x00000000000000000001,";
        assertThat(result.out().split("\r\n", -1))
                .containsExactly(
                        "commit_time,lsn,op,changed_by,changed,\"before.Id\",\"after.Id\",\"before.=By\"\"\",\"after.=By\"\"\",\"before.New\",\"after.New\"",
                        commit + "update,\"'@ann\",\"'=By\"\"\",-1,-1,NULL,\"'@ann\",UNAVAILABLE,UNAVAILABLE",
                        commit + "delete,,,-1,,\"\",,UNAVAILABLE,",
                        "");
        assertThat(result.exit()).isZero();
    }

    @Test
    void anExportThatIsNotCoveredFailsAfterWritingWhatIsKnown() {
        end(false);

        Result result = ask("export T --from yesterday");

        assertThat(result.out())
                .hasLineCount(2)
                .contains("\"changed_by\":\"@ann\"")
                .doesNotContain("position");
        assertThat(result.err()).contains("GAP: It was restored.", "NOT_COVERED");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    void anExportThatIsCutOffDoesNotPassForWhole() {
        end(false);
        outputClosed = true;

        assertThat(ask("export T")).isEqualTo(new Result(141, "", ""));
    }

    @Test
    void valuesThatWereTooLargeAreToldWithTheLimit() {
        responses.add(GetHistoryResponse.newBuilder()
                .setCoverage(coverage(true).toBuilder().setLargeValueLimit(1_000))
                .build());

        assertThat(ask("export T").err()).contains("TOO LARGE: Values past 1000 bytes");
        assertThat(ask("history T --key 1 --format json").out()).contains("\"large_value_limit\":1000");
    }

    @Test
    void historyEndsWithItsCoverage() {
        end(false);

        assertThat(ask("history T --key -1").out()).contains("(by @ann)", "GAP", "not complete");
        assertThat(ask("history T --key Id=-1 --format json").out().lines())
                .last()
                .asString()
                .startsWith("{\"coverage\":{\"table\":\"dbo.T\",\"complete\":false")
                .contains("\"gap_before\":\"It was restored.\"");
        assertThat(ask("history T --key 1 --as-of today").out())
                .startsWith("As of 2027-01-02T00:00:00.000Z the row is unknown. Too early.\nCoverage");
    }

    @Test
    void anAnswerWithoutItsCoverageIsAnError() {
        assertFails(ask("export T"), 1, "ends without its coverage");
    }

    @Test
    void contradictoryOptionsAreRefused() {
        assertFails(ask("history T --key 1 --as-of now --from today"), 2, "--as-of");
        assertFails(ask("history T --key Id=1 --key Id=2"), 2, "once for each column");
    }

    @ParameterizedTest
    @CsvSource({"' YES\r\n', 1", "y, 1", "no, 0", "'', 0"})
    void erasingAsksFirst(String answer, int erasures) {
        interactive = true;
        typed = answer;

        assertThat(ask("archive erase T --key [a=b]=c=d").err()).contains("cannot be undone");

        assertThat(erased)
                .hasSize(erasures)
                .allMatch(request -> request.getKey(0).getValue().equals("c=d"));
    }
}
