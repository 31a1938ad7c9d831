package dev.tailrace.service.segment;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.ChangeRow;
import dev.tailrace.service.capture.Page;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.encoding.ChangeEncoder;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.encoding.Envelope;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Lsn;
import io.smallrye.mutiny.Uni;
import java.util.ArrayDeque;
import java.util.Deque;

/** The pages of one change table within a window, as a sequence of changes. */
final class TableReader {
    private final Instance instance;
    private final ChangeEncoder encoder;
    private final Deque<ChangeRow> rows = new ArrayDeque<>();
    private Coordinate fetched;
    private Page.Size size;
    private boolean more = true;

    TableReader(Instance instance, Coordinate after, Page.Size size) {
        this.instance = instance;
        this.size = size;
        encoder = new ChangeEncoder(instance);
        fetched = after;
    }

    Instance instance() {
        return instance;
    }

    /** Also true when a page ended between the two rows of an update. */
    boolean needsPage() {
        return more && (rows.isEmpty() || (rows.size() == 1 && next().operation() == Coordinate.BEFORE_UPDATE));
    }

    boolean isDone() {
        return rows.isEmpty() && !more;
    }

    /** A table that needs page after page is the busy one, and gets larger ones, up to the limit. */
    Uni<Void> fetch(CaptureSession session, Lsn to, int maxBytes) {
        return session.changes(instance, fetched, to, size)
                .invoke(page -> {
                    for (ChangeRow row : page.rows()) {
                        if (!row.at().isAfter(fetched)) {
                            throw new IllegalStateException("Rows are out of order at " + row.at());
                        }
                        fetched = row.at();
                        rows.add(row);
                    }
                    more = page.more();
                    size = new Page.Size(Math.max(size.bytes(), Math.min(maxBytes, 2 * size.bytes())), size.rows());
                })
                .replaceWithVoid();
    }

    Coordinate next() {
        return rows.getFirst().at();
    }

    boolean nextCollides() {
        return rows.getFirst().collides();
    }

    /** An update that changes the key is taken as a delete and then an insert, as SQL Server records most of them. */
    EncodedChange take(Envelope envelope) {
        ChangeRow row = rows.remove();
        int operation = row.at().operation();
        if (operation == Coordinate.INSERT || (operation == Coordinate.AFTER_UPDATE && encoder.changesKey(row))) {
            return encoder.insert(envelope, row);
        }
        if (operation == Coordinate.DELETE) {
            return encoder.delete(envelope, row, row);
        }
        ChangeRow after = rows.peek();
        if (operation != Coordinate.BEFORE_UPDATE
                || after == null
                || !after.at().equals(row.at().withOperation(Coordinate.AFTER_UPDATE))) {
            throw new IllegalStateException("Half of an update is missing at " + row.at());
        }
        return encoder.changesKey(row)
                ? encoder.delete(envelope, row, after)
                : encoder.update(envelope, row, rows.remove());
    }
}
