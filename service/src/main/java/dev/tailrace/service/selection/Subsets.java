package dev.tailrace.service.selection;

import dev.tailrace.service.position.Digest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the items whose shares add up to a digest, by trying what differs little from a guess. */
final class Subsets {
    /** Allows any difference among 15 items, three among 100, and two among more. */
    private static final long MAX_TRIES = 7_000;

    private final BitSet members;
    /** What the sum gains if the item is put in or taken out. */
    private final List<Digest> flips = new ArrayList<>();

    private final Map<Digest, Integer> byFlip = new HashMap<>();

    private Subsets(List<Digest> shares, BitSet guess) {
        members = (BitSet) guess.clone();
        for (int i = 0; i < shares.size(); i++) {
            flips.add(guess.get(i) ? Digest.EMPTY.minus(shares.get(i)) : shares.get(i));
            byFlip.put(flips.get(i), i);
        }
    }

    /** The guess and the result are places in the list of shares. */
    static Optional<BitSet> find(Digest target, List<Digest> shares, BitSet guess) {
        Digest missing = guess.stream().mapToObj(shares::get).reduce(target, Digest::minus);
        if (missing.equals(Digest.EMPTY)) {
            return Optional.of(guess);
        }
        Subsets search = new Subsets(shares, guess);
        long tries = 1;
        for (int count = 1; count <= shares.size() && (count <= 2 || tries <= MAX_TRIES); count++) {
            if (search.flip(missing, count, 0)) {
                return Optional.of(search.members);
            }
            tries = tries * (shares.size() - count + 1) / count;
        }
        return Optional.empty();
    }

    private boolean flip(Digest missing, int count, int from) {
        if (count == 1) {
            int last = byFlip.getOrDefault(missing, -1);
            if (last >= from) {
                members.flip(last);
            }
            return last >= from;
        }
        for (int i = from; i < flips.size(); i++) {
            if (flip(missing.minus(flips.get(i)), count - 1, i + 1)) {
                members.flip(i);
                return true;
            }
        }
        return false;
    }
}
