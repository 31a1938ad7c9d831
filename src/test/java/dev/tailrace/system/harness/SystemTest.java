package dev.tailrace.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.TailraceException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A test with a fresh database that a running service has as a source. */
@ExtendWith(ShowLogs.class)
public abstract class SystemTest {
    protected Database db;
    protected Source source;
    protected Service service;

    /** Between the service and the database, in a fleet whose sources go through it. */
    protected FaultyProxy network;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    /** Override it for sources with other settings. */
    protected Fleet fleet() {
        return Fleet.SHARED;
    }

    @BeforeEach
    final void lease() {
        Fleet.Lease lease = fleet().lease();
        service = fleet().service();
        source = lease.source();
        network = lease.proxy();
        db = closeLater(source.database());
    }

    @AfterEach
    final void release() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    protected <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    /** One more source of the same service. A test can have only one. */
    protected Source anotherSource() {
        Source other = fleet().spare().source();
        closeLater(other.database());
        return other;
    }

    protected SubscriptionRequest from(Start start) {
        return SubscriptionRequest.of(source.name(), start);
    }

    protected SubscriptionRequest earliest() {
        return from(Start.earliest());
    }

    protected SubscriptionRequest after(Position position) {
        return from(Start.after(position));
    }

    protected SubscriptionRequest after(Lsn lsn) {
        return from(Start.after(lsn));
    }

    protected Collector follow(SubscriptionRequest request) {
        return follow(service.client(), request);
    }

    protected Collector follow(TailraceClient client, SubscriptionRequest request) {
        return closeLater(new Collector(client, request));
    }

    /** Subscribes through a proxy in front of the service. */
    protected Collector follow(FaultyProxy proxy, SubscriptionRequest request) {
        return follow(closeLater(Service.clientOf(proxy.endpoint())), request);
    }

    /** Reads to the request's end, or else until caught up. */
    protected Collector drain(SubscriptionRequest request) {
        return follow(bounded(request)).awaitEnd();
    }

    protected List<Change> read(SubscriptionRequest request) {
        return drain(request).changes();
    }

    protected TailraceException refusal(SubscriptionRequest request) {
        return follow(bounded(request)).awaitFailure();
    }

    /** Lets the capture job run while the tables are copied, since only it can show that a copy is consistent. */
    protected Collector copy(SubscriptionRequest request) {
        db.startCapture();
        Collector copied = drain(request);
        db.stopCapture();
        return copied;
    }

    /** Expects a final error, and returns its message to assert on. */
    protected static AbstractStringAssert<?> assertFailure(TailraceException failure, String reason) {
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
        return assertThat(failure.detail());
    }

    protected AbstractStringAssert<?> assertRefused(SubscriptionRequest request, String reason) {
        return assertFailure(refusal(request), reason);
    }

    protected Program cli(String command, String... arguments) {
        return closeLater(Cli.start(service.endpoint(), source.name(), command, arguments));
    }

    private static SubscriptionRequest bounded(SubscriptionRequest request) {
        return request.end() == null ? request.until(End.caughtUp()) : request;
    }
}
