package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Changes.show;
import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Delete;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.SystemTest;
import dev.tailrace.v1.SubscribeRequest;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What came before a position, and what comes after it, make the whole. */
class ResumeTest extends SystemTest {
    @Test
    void aShiftOfEveryKeyResumesAfterEachOfItsDeletesAndInserts() {
        db.track("t");
        db.capture("INSERT t SELECT n, 0" + numbers(10), "UPDATE t SET id = id + 300");

        List<Change> all = read(earliest());

        assertThat(ids(all)).hasSize(30).isEqualTo(db.recordedIds("dbo_t"));
        for (int seen = 10; seen <= all.size(); seen++) {
            assertThat(show(read(after(all.get(seen - 1).position())))).isEqualTo(show(all.subList(seen, all.size())));
        }
    }

    @Test
    void resumingInsideAStatementDeliversOnlyTheRemainder() {
        db.track("t");
        db.capture("INSERT t SELECT n, 0" + numbers(1_000));

        Position after400 = read(earliest()).get(399).position();

        assertThat(ids(read(after(after400)))).isEqualTo(db.recordedIds("dbo_t").subList(400, 1_000));
    }

    @Test
    void resumingAfterTheDeleteOfAKeyUpdateDeliversItsInsert() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)", "UPDATE t SET id = 2");

        Change delete = read(earliest()).get(1);

        assertThat(delete).isInstanceOf(Delete.class);
        assertThat(show(read(after(delete.position())))).containsExactly("insert t [2, 0]");
    }

    @Test
    void resumingFromAHeartbeatRepeatsNoRow() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0), (2, 0), (3, 0)");
        Collector live = follow(earliest());
        live.awaitChanges(3);
        Batch heartbeat = live.awaitNextBatch("a heartbeat", Batch::isHeartbeat);

        db.capture("INSERT t VALUES (4, 0)");

        assertThat(ids(read(after(heartbeat.position().orElseThrow())))).containsExactly(4);
    }

    @Test
    @SandboxOnly
    void lsnsOrderUnsignedAndSurviveTheRoundTripWhateverBytesTheyHold() {
        db.track("t", "id int IDENTITY PRIMARY KEY, v int");
        // The last byte of a commit's LSN counts the log records before it.
        for (int rows : List.of(124, 125, 126, 127, 251, 252, 253, 254)) {
            db.run("INSERT t (v) SELECT n" + numbers(rows));
        }
        db.capture();
        List<String> commits = db.column("SELECT DISTINCT __$start_lsn FROM cdc.dbo_t_CT ORDER BY __$start_lsn");
        assertThat(commits).extracting(lsn -> lsn.substring(20)).contains("00", "80", "FF");

        List<Change> all = read(earliest());

        assertThat(ids(all)).isEqualTo(db.recordedIds("dbo_t"));
        assertThat(all).extracting(Change::sequence).isSorted();
        for (String commit : commits) {
            List<Change> its = read(from(Start.at(new Lsn(commit))).until(End.through(new Lsn(commit))));
            assertThat(its)
                    .extracting(change -> change.transaction().lsn().text())
                    .containsOnly(commit);
            Change last = its.getLast();
            assertThat(ids(read(after(last.position()))))
                    .isEqualTo(range(last.row().getInt("id") + 1, all.size()));
        }
    }

    @Test
    void bytesThatAreNoPositionAreAnInvalidArgumentToAPlainStub() {
        SubscribeRequest.Builder request = SubscribeRequest.newBuilder().setSource(source.name());
        request.getStartBuilder().setPosition("t1.\0\u00ff");

        assertThat(catchThrowableOfType(
                        StatusRuntimeException.class, service.stub().subscribe(request.build())::next))
                .extracting(failure -> failure.getStatus().getCode())
                .isEqualTo(Status.Code.INVALID_ARGUMENT);
    }

    @Test
    void killingTheServiceInsideATransactionLosesAndRepeatsNothing() {
        db.track("t", "id int PRIMARY KEY, filler char(1000)");
        db.capture("INSERT t SELECT n, 'x'" + numbers(8_000));
        Service doomed = closeLater(Service.of(source).start());
        FaultyProxy address = closeLater(new FaultyProxy(doomed));
        address.holdAfter(3_000_000);
        Collector subscriber = follow(address, earliest().until(End.caughtUp()));
        await("the stream to be held").until(() -> address.faults() == 1);
        assertThat(subscriber.awaitChanges(1)).hasSizeLessThan(8_000);

        doomed.process().kill();
        address.switchTo(service);
        address.heal();

        assertThat(ids(subscriber.awaitEnd().changes())).isEqualTo(db.recordedIds("dbo_t"));
        assertThat(subscriber.interruptions()).isNotEmpty();
    }
}
