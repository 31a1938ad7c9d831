package dev.tailrace.bench.reader;

import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Tally;
import dev.tailrace.v1.Partition;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TailraceServiceGrpc;
import dev.tailrace.v1.Value;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads every partition of a stream of inserts at once, through the plain gRPC stub. */
final class Partitions {
    private Partitions() {}

    static AutoCloseable read(Job job, Tally tally, Consumer<Throwable> onFailure) {
        ManagedChannel channel = Grpc.newChannelBuilder(job.get("endpoint"), InsecureChannelCredentials.create())
                .build();
        int count = Integer.parseInt(job.get("partitions"));
        for (int index = 0; index < count; index++) {
            SubscribeRequest.Builder request = SubscribeRequest.newBuilder()
                    .setSource(job.get("source"))
                    .setPartition(Partition.newBuilder().setIndex(index).setCount(count));
            request.getStartBuilder().setAfterLsn(job.get("from"));
            new Thread(() -> {
                        try {
                            TailraceServiceGrpc.newBlockingStub(channel)
                                    .subscribe(request.build())
                                    .forEachRemaining(response -> add(tally, response));
                        } catch (RuntimeException e) {
                            if (!channel.isShutdown()) {
                                onFailure.accept(e);
                            }
                        }
                    })
                    .start();
        }
        return channel::shutdownNow;
    }

    private static void add(Tally tally, SubscribeResponse response) {
        for (var transaction : response.getBatch().getTransactionsList()) {
            for (var change : transaction.getChangesList()) {
                tally.add(
                        change.getAfter(0).getInteger(),
                        Image.INSERTED.hash(change.getAfterCount(), column -> decode(change.getAfter(column))));
            }
        }
    }

    private static @Nullable Object decode(Value value) {
        return switch (value.getKindCase()) {
            case INTEGER -> value.getInteger();
            case BOOLEAN -> value.getBoolean();
            case DOUBLE -> value.getDouble();
            case DECIMAL -> new BigDecimal(value.getDecimal());
            case TEXT -> value.getText();
            case DATE_TIME -> value.getDateTime() / 10;
            case UUID -> {
                ByteBuffer bytes = value.getUuid().asReadOnlyByteBuffer();
                yield new UUID(bytes.getLong(), bytes.getLong());
            }
            default -> null;
        };
    }
}
