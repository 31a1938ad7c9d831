package dev.tailrace.service.subscription;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Position;
import dev.tailrace.v1.TableSelection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How far one stream has got.
 *
 * @param position absent while its start is not settled
 * @param sent its changes and snapshot rows so far
 */
public record Progress(
        String caller, List<TableSelection> tables, Grants grants, Optional<Position> position, long sent) {
    public static final Comparator<Progress> SLOWEST_FIRST = Comparator.comparing(
                    (Progress each) -> each.cursor().isEmpty())
            .thenComparing(each -> each.cursor().orElse(Cursor.ORIGIN).at())
            .thenComparing(Progress::caller);

    public Optional<Cursor> cursor() {
        return position.map(Position::cursor);
    }

    Follower asFollower() {
        return new Follower("stream of " + caller, tables, grants, position.map(Follower::reached));
    }
}
