package dev.tailrace.service.position;

/**
 * The tables that a subscription had at a position, in a size that does not depend on their number.
 *
 * @param covering those that covered the position, by table id
 * @param ahead those that wait for a snapshot, by table id, and those that start after the position, by the id of the
 *     instance with which they will join
 * @param horizon a server whose head is below this may lack a table that is ahead merely because it lags
 */
public record Roster(Group covering, Group ahead, Lsn horizon) {
    /** The same tables twice. The ids show that one is lost, and the names whether another has taken its place. */
    public record Group(Digest ids, Digest names) {
        public static final Group EMPTY = new Group(Digest.EMPTY, Digest.EMPTY);

        public Group plus(int id, String name) {
            return new Group(ids.plus(Digest.of(id)), names.plus(Digest.of(name)));
        }

        public int count() {
            return ids.count();
        }
    }
}
