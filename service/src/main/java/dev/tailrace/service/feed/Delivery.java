package dev.tailrace.service.feed;

import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.view.Views;
import dev.tailrace.v1.Ddl;
import java.util.List;
import java.util.Optional;

/**
 * The content of one batch. Its feed has not moved past it until {@code advance} is run, so a delivery that cannot be
 * sent is simply asked for again.
 *
 * @param context the part of the changes' positions that they do not carry themselves
 */
public record Delivery(
        List<String> cleared,
        List<Ddl> ddl,
        List<EncodedChange> changes,
        Views views,
        Optional<Position.Context> context,
        Runnable advance) {

    /** Has nothing to send, though the feed's progress may have moved. */
    public static final Delivery EMPTY = progress(() -> {});

    public static Delivery progress(Runnable advance) {
        return new Delivery(List.of(), List.of(), List.of(), Views.NONE, Optional.empty(), advance);
    }

    public boolean isEmpty() {
        return cleared.isEmpty() && ddl.isEmpty() && changes.isEmpty();
    }
}
