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
    /**
     * The same tables three times. The ids show that one is lost, the names whether another has taken its place, and the
     * pairs of both that the rest have kept theirs.
     */
    public record Group(Digest ids, Digest names, Digest pairs) {
        public static final Group EMPTY = new Group(Digest.EMPTY, Digest.EMPTY, Digest.EMPTY);

        public Group plus(int id, String name) {
            return plus(Digest.of(id), Digest.of(name));
        }

        public Group plus(Digest id, Digest name) {
            return new Group(ids.plus(id), names.plus(name), pairs.plus(Digest.pair(id, name)));
        }

        /** Whether that table is all by which the other group differs, and this one has another id under its name. */
        public boolean differsOnlyIn(Group other, Digest id, Digest name) {
            Digest formerId = ids.minus(other.ids).plus(id);
            return pairs.minus(other.pairs).plus(Digest.pair(id, name)).equals(Digest.pair(formerId, name));
        }

        /** Whether all by which the other group differs is that a table has taken the name of one that got a new one. */
        public boolean differsOnlyInMove(Group other, Digest id, Digest name, Digest displacedId, Digest newName) {
            Digest givenUp = names.minus(other.names).plus(newName);
            Digest before = Digest.pair(id, givenUp).plus(Digest.pair(displacedId, name));
            Digest after = Digest.pair(id, name).plus(Digest.pair(displacedId, newName));
            return pairs.minus(before).equals(other.pairs.minus(after));
        }

        public int count() {
            return ids.count();
        }
    }
}
