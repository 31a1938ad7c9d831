package dev.tailrace.client.internal.rpc;

import dev.tailrace.client.Position;
import dev.tailrace.client.internal.decode.Messages;
import dev.tailrace.v1.AcknowledgeRequest;
import dev.tailrace.v1.JoinRequest;
import dev.tailrace.v1.JoinResponse;
import dev.tailrace.v1.Lease;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A worker's calls to its group. They stay with one replica until it fails. One thread makes them. */
public final class Membership {
    /** A call that hangs must leave time to renew on another replica. */
    private static final int CALLS_PER_LEASE = 3;

    private final Replicas replicas;
    private final String subscription;
    private final String worker = uniqueName();

    private @Nullable JoinResponse last;
    private int endpoint;
    private int failuresInARow;
    private long joins;

    /** The leases after a renewal. Times are readings of {@link System#nanoTime}. */
    public record Term(List<Lease> leases, long renewal, long end) {
        public Duration untilRenewal() {
            return Duration.ofNanos(renewal - System.nanoTime());
        }
    }

    /** Some calls over one connection, which is new so that the credentials are fresh. */
    public final class Round implements AutoCloseable {
        private final Endpoint replica = replicas.endpoints().get(endpoint);
        private final ManagedChannel channel = replica.open();
        private final Duration timeout;

        private Round(Duration timeout) {
            this.timeout = timeout;
        }

        public Term join(List<Long> held, boolean leaving) {
            long sent = System.nanoTime();
            JoinResponse answer = call(service -> service.join(JoinRequest.newBuilder()
                    .setName(subscription)
                    .setWorker(worker)
                    .addAllHeld(held)
                    .setLeaving(leaving)
                    .setSequence(++joins)
                    .build()));
            last = answer;
            failuresInARow = 0;
            return new Term(
                    answer.getLeasesList(),
                    sent + Messages.duration(answer.getRenewAfter()).toNanos(),
                    sent + Messages.duration(answer.getLeaseDuration()).toNanos());
        }

        public void acknowledge(int partition, long token, Position position) {
            call(service -> service.acknowledge(AcknowledgeRequest.newBuilder()
                    .setName(subscription)
                    .setPartition(partition)
                    .setToken(token)
                    .setPosition(position.text())
                    .build()));
        }

        private <T> T call(Function<NamedSubscriptionServiceGrpc.NamedSubscriptionServiceBlockingStub, T> question) {
            try {
                return question.apply(
                        NamedSubscriptionServiceGrpc.newBlockingStub(channel).withDeadlineAfter(timeout));
            } catch (StatusRuntimeException e) {
                throw Failures.of(e, replica.name(), false);
            }
        }

        @Override
        public void close() {
            channel.shutdownNow();
        }
    }

    public Membership(Replicas replicas, String subscription) {
        this.replicas = replicas;
        this.subscription = subscription;
    }

    public Round round(boolean holdsLeases) {
        return new Round(
                last != null && holdsLeases
                        ? Messages.duration(last.getLeaseDuration()).dividedBy(CALLS_PER_LEASE)
                        : replicas.timeout());
    }

    public boolean hasJoined() {
        return last != null;
    }

    /** Whether every replica has failed since the last renewal. */
    public boolean hasTriedAll() {
        return failuresInARow >= replicas.endpoints().size();
    }

    /** Turns to the next replica, and returns how long to wait first: no longer than between renewals. */
    public Duration failOver() {
        endpoint = (endpoint + 1) % replicas.endpoints().size();
        Duration delay = replicas.delay(failuresInARow++);
        return last == null ? delay : Collections.min(List.of(delay, Messages.duration(last.getRenewAfter())));
    }

    private static String uniqueName() {
        Map<String, String> environment = System.getenv();
        String host = environment.getOrDefault("HOSTNAME", environment.getOrDefault("COMPUTERNAME", "worker"));
        return "%.64s-%s-%.8s".formatted(host, ProcessHandle.current().pid(), UUID.randomUUID());
    }
}
