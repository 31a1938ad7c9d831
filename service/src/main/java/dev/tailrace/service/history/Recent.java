package dev.tailrace.service.history;

import com.google.protobuf.Empty;
import dev.tailrace.service.archive.ArchiveRule;
import dev.tailrace.service.archive.Span;
import dev.tailrace.service.archive.TableFeed;
import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.source.Fence;
import dev.tailrace.service.source.Source;
import dev.tailrace.v1.CoveredSpan;
import dev.tailrace.v1.End;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The part of a timeline that is read from the change tables, with one span for each capture instance. Used once. */
final class Recent {
    /** Two scans of a capture job at its default interval, which show that a quiet database has nothing more. */
    private static final Duration CAPTURE_WAIT = Duration.ofSeconds(12);

    private static final Duration CAPTURE_POLL = Duration.ofMillis(200);

    private final Subject subject;
    private final Source source;
    private final Optional<Span> archived;
    private final TableFeed feed;
    private final List<Stretch> stretches = new ArrayList<>();
    private Optional<Instant> captured = Optional.empty();

    private record Stretch(Instance instance, Span.Mark from, Span.Mark to, String gapBefore) {
        Stretch reaching(Span.Mark mark) {
            return new Stretch(instance, from, to.orLater(mark), gapBefore);
        }
    }

    Recent(Subject subject, BiFunction<SubscribeRequest, Grants, Multi<byte[]>> subscribe) {
        this.subject = subject;
        source = subject.source();
        archived = subject.spans().stream().reduce((older, newer) -> newer);
        feed = new TableFeed(source, subject.keys(), start -> subscribe.apply(request(start), new WithKey(subject)));
    }

    private SubscribeRequest request(Start start) {
        return SubscribeRequest.newBuilder()
                .setSource(source.name())
                .addTables(TableSelection.newBuilder().setTable(subject.keys().table()))
                .setStart(start)
                .setEnd(End.newBuilder().setCaughtUp(Empty.getDefaultInstance()))
                .build();
    }

    Multi<Timeline.Part> read(Optional<Instant> from, Optional<Instant> until, Optional<Instant> needed) {
        if (subject.captures().isEmpty()
                || archived.filter(span -> isPast(span.to(), until)).isPresent()) {
            return Multi.createFrom().empty();
        }
        return source.loop()
                .call(() -> source.tailer()
                        .freshHead()
                        .call(() -> needed.map(this::awaitCapture).orElse(Steps.done())))
                .onItem()
                // A start past the head would have no commit to stand on.
                .transformToMulti(head -> archived.map(feed::after)
                        .or(() -> from.map(time -> feed.since(Collections.min(List.of(time, head.committed())))))
                        .orElseGet(feed::fromEarliest))
                .select()
                .first(frame -> stretches.isEmpty() || !isPast(last().to(), until))
                .onItem()
                .transformToUniAndConcatenate(frame -> source.loop()
                        .call(() -> source.loop().offload(() -> feed.read(frame)))
                        .chain(step -> step.map(found -> track(found, from))
                                .orElse(Steps.just(new Timeline.Part(Optional.empty(), List.of())))))
                .onCompletion()
                .invoke(() -> captured.filter(time -> !stretches.isEmpty() && !isPast(last().to(), until))
                        .ifPresent(time -> reach(new Span.Mark(Lsn.ZERO, time))));
    }

    private static boolean isPast(Span.Mark mark, Optional<Instant> until) {
        return until.filter(end -> !mark.time().isBefore(end)).isPresent();
    }

    /** The head says only that capture has got to its last commit, which on a quiet database is minutes ago. */
    private Uni<Void> awaitCapture(Instant time) {
        Fence fence = new Fence(source, Optional.of(time));
        long began = source.loop().nanos();
        return !source.tailer().head().committed().isBefore(time)
                ? Steps.done()
                : source.read(CaptureSession::now)
                        .chain(now -> now.plus(CAPTURE_WAIT).isBefore(time) ? Steps.done() : poll(fence, time, began));
    }

    private Uni<Void> poll(Fence fence, Instant time, long began) {
        return source.tailer().freshHead().chain(() -> source.read(fence::poll)).chain(passed -> {
            captured = passed.map(head -> time);
            return passed.isPresent() || source.loop().since(began).compareTo(CAPTURE_WAIT) > 0
                    ? Steps.done()
                    : source.loop().sleep(CAPTURE_POLL).chain(() -> poll(fence, time, began));
        });
    }

    private Uni<Timeline.Part> track(TableFeed.Step step, Optional<Instant> from) {
        boolean begins =
                stretches.isEmpty() || last().instance().id() != step.instance().id();
        return (begins ? begin(step, from) : Steps.done())
                .chain(() -> feed.reached(step))
                .invoke(this::reach)
                .map(_ -> new Timeline.Part(
                        Optional.of(last()).filter(any -> begins).map(this::describe), step.entries()));
    }

    private Uni<Void> begin(TableFeed.Step step, Optional<Instant> from) {
        String gap = stretches.isEmpty() ? feed.gap() : "";
        Uni<Span.Mark> start;
        if (!stretches.isEmpty()) {
            start = feed.entered(step).invoke(this::reach).map(_ -> last().to());
        } else if (archived.isPresent() && gap.isEmpty()) {
            start = Steps.just(archived.get().to());
        } else {
            start = feed.reached(step)
                    .map(first -> from.filter(
                                    time -> archived.isEmpty() && feed.isWhole() && time.isBefore(first.time()))
                            .map(time -> new Span.Mark(first.lsn(), time))
                            .orElse(first));
        }
        return start.invoke(mark -> stretches.add(new Stretch(step.instance(), mark, mark, gap)))
                .replaceWithVoid();
    }

    private Stretch last() {
        return stretches.getLast();
    }

    private void reach(Span.Mark mark) {
        stretches.set(stretches.size() - 1, last().reaching(mark));
    }

    /** What has been read. */
    List<CoveredSpan> spans() {
        return stretches.stream().map(this::describe).toList();
    }

    private CoveredSpan describe(Stretch stretch) {
        return subject.describe(Subjects.schema(stretch.instance()), stretch.from(), stretch.to())
                .addAllOperations(ArchiveRule.EVERY_OPERATION)
                .setGapBefore(stretch.gapBefore())
                .build();
    }

    /** The caller's grants and the key, which erasures need and the projection takes out again. */
    private record WithKey(Subject subject) implements Grants {
        @Override
        public boolean allows(TableName table) {
            return subject.grants().allows(table);
        }

        @Override
        public boolean allows(TableName table, String column) {
            return subject.grants().allows(table, column)
                    || Span.keyNames(subject.schema()).contains(column);
        }

        @Override
        public boolean allowsEveryColumn(TableName table) {
            return subject.grants().allowsEveryColumn(table);
        }

        @Override
        public boolean mayBe(Table hidden) {
            return subject.grants().mayBe(hidden);
        }
    }
}
