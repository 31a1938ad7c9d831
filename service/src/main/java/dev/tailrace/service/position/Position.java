package dev.tailrace.service.position;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All that a subscriber needs to resume on any replica. {@link PositionFormat} makes it a token. */
public record Position(Context context, Cursor cursor) {
    /**
     * The part that belongs to the subscriber rather than to the log.
     *
     * @param source a hash of the source's name
     * @param selection a hash of the selected names and patterns
     */
    public record Context(int source, int selection, Roster roster, Task task) {
        /** The selected tables that covered the position. */
        public Digest covered() {
            return roster.covering().ids();
        }

        public Context with(Task other) {
            return new Context(source, selection, roster, other);
        }
    }

    /** What the subscription is in the middle of. */
    public sealed interface Task {}

    /** Nothing but following the log. */
    public record Following() implements Task {}

    /**
     * A snapshot that is not yet consistent.
     *
     * @param waiting tables not yet cleared, whose changes are not being sent
     * @param copying tables not yet copied, the first of them as far as the key
     * @param keyColumns a hash of the columns that the key is made of
     * @param fork a hash of the database's recovery fork, or 0 when it is not known
     */
    public record Copying(
            List<Integer> waiting, List<Integer> copying, Key key, int keyColumns, long rows, long estimate, long fork)
            implements Task {
        public static final Copying NONE = new Copying(List.of(), List.of(), Key.START, 0, 0, 0, 0);

        /** Has the tables cleared and copied afresh. */
        public Copying asking(List<Integer> tables) {
            Copying others = keeping(id -> !tables.contains(id));
            List<Integer> all =
                    Stream.concat(others.waiting.stream(), tables.stream()).toList();
            return new Copying(all, others.copying, others.key, keyColumns, rows, estimate, fork);
        }

        public Copying keeping(Predicate<Integer> kept) {
            Key reached = !copying.isEmpty() && kept.test(copying.get(0)) ? key : Key.START;
            return new Copying(
                    waiting.stream().filter(kept).toList(),
                    copying.stream().filter(kept).toList(),
                    reached,
                    keyColumns,
                    rows,
                    estimate,
                    fork);
        }

        /** Once the waiting tables, of about that many rows, are cleared. */
        public Copying begun(long moreRows, long presentFork) {
            List<Integer> all =
                    Stream.concat(copying.stream(), waiting.stream()).toList();
            return new Copying(List.of(), all, key, keyColumns, rows, estimate + moreRows, presentFork);
        }

        public Copying orderedBy(int columns) {
            return new Copying(
                    waiting, copying, columns == keyColumns ? key : Key.START, columns, rows, estimate, fork);
        }

        public Copying advanced(List<Integer> left, Key reached, long moreRows) {
            return new Copying(waiting, left, reached, keyColumns, rows + moreRows, estimate, fork);
        }

        public Copying at(Key other) {
            return new Copying(waiting, copying, other, keyColumns, rows, estimate, fork);
        }
    }

    /**
     * Sending the net changes of a range. The context's digest is that of the range's start.
     *
     * @param covered the selected tables that covered its end, among them those that joined on the way
     */
    public record Netting(Cursor from, Cursor to, Digest covered) implements Task {}
}
