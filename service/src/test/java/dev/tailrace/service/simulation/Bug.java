package dev.tailrace.service.simulation;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.catalog.Catalog;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Faults that are planted round the service, to show that the simulation would catch them in it. */
enum Bug {
    NONE,

    INCLUSIVE_RESUME {
        @Override
        SubscribeRequest tamper(SubscribeRequest request) {
            if (!request.getStart().hasPosition()) {
                return request;
            }
            Position position = PositionFormat.parse(request.getStart().getPosition());
            Cursor at = position.cursor();
            Cursor earlier = new Cursor(at.at().withOperation(0), at.anchor());
            return request.toBuilder()
                    .setStart(Start.newBuilder()
                            .setPosition(PositionFormat.format(new Position(position.context(), earlier))))
                    .build();
        }
    },

    EARLY_HEARTBEAT {
        @Override
        SubscribeResponse tamper(SubscribeResponse response) {
            Batch batch = response.getBatch();
            return batch.getTransactionsCount() > 0
                            || batch.getCompleteThrough().isEmpty()
                    ? response
                    : response.toBuilder()
                            .setBatch(batch.toBuilder()
                                    .setCompleteThrough(
                                            batch.getStatus().getHead().getLsn()))
                            .build();
        }
    },

    /** The catalog is checked before change tables are read, but not after. */
    NO_RETENTION_RECHECK {
        @Override
        CaptureSession open(Link link, Server server) {
            return new FakeSession(link, server) {
                private Optional<Catalog> checked = Optional.empty();

                @Override
                public Uni<List<Instance>> probe(Catalog catalog, List<Instance> wanted, Lsn from, Lsn to) {
                    return catalog()
                            .invoke(present -> checked = Optional.of(present))
                            .chain(() -> super.probe(catalog, wanted, from, to));
                }

                @Override
                public Uni<Catalog> catalog() {
                    Uni<Catalog> answer = checked.map(Steps::just).orElseGet(super::catalog);
                    checked = Optional.empty();
                    return answer;
                }
            };
        }
    },

    SEQVAL_ORDER {
        @Override
        CaptureSession open(Link link, Server server) {
            return rewriting(
                    link,
                    server,
                    (at, row) -> Map.entry(
                            new Coordinate(at.lsn(), Coordinate.NO_COMMAND, at.seqval(), at.operation()), row));
        }
    },

    MASK_BYTE_ORDER {
        @Override
        CaptureSession open(Link link, Server server) {
            return rewriting(link, server, (at, row) -> {
                byte[] mask = row.mask().toByteArray();
                Bytes.reverse(mask);
                return Map.entry(at, new CapturedRows.Stored(ByteString.copyFrom(mask), row.values()));
            });
        }
    },

    /** A snapshot is called consistent as soon as its rows are sent. */
    NO_FENCE {
        @Override
        CaptureSession open(Link link, Server server) {
            return new FakeSession(link, server) {
                @Override
                public Uni<Instant> now() {
                    return super.now().map(time -> time.minusSeconds(3_600));
                }
            };
        }
    };

    SubscribeRequest tamper(SubscribeRequest request) {
        return request;
    }

    SubscribeResponse tamper(SubscribeResponse response) {
        return response;
    }

    CaptureSession open(Link link, Server server) {
        return new FakeSession(link, server);
    }

    private static CaptureSession rewriting(
            Link link,
            Server server,
            BiFunction<Coordinate, CapturedRows.Stored, Map.Entry<Coordinate, CapturedRows.Stored>> rewrite) {
        return new FakeSession(link, server) {
            @Override
            protected NavigableMap<Coordinate, CapturedRows.Stored> changeTable(Instance instance) {
                return super.changeTable(instance).entrySet().stream()
                        .map(row -> rewrite.apply(row.getKey(), row.getValue()))
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, Map.Entry::getValue, (one, other) -> one, TreeMap::new));
            }
        };
    }
}
