package dev.tailrace.service.subscription;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.v1.TableSelection;
import java.util.List;
import java.util.Optional;

/**
 * A subscriber, as an administrator sees it.
 *
 * @param reached the LSN after which it still needs the changes; absent while its start is not settled
 */
public record Follower(String name, List<TableSelection> tables, Grants grants, Optional<Lsn> reached) {
    /** Net changes are computed afresh from the start of their range. */
    public static Lsn reached(Position position) {
        return position.context().task() instanceof Position.Netting netting
                ? netting.from().lsn()
                : position.cursor().lsn();
    }

    public boolean isBefore(Lsn lsn) {
        return reached.map(lsn::isAfter).orElse(true);
    }

    /** A table that was renamed stays followed, and then only its instances may still tell of the old name. */
    public boolean reads(TableName table, List<String> instances) {
        return grants.allows(table)
                && (tables.isEmpty()
                        || tables.stream()
                                .map(each -> NamePattern.parse(each.getTable()))
                                .anyMatch(name -> name.matches(table)
                                        || instances.stream().anyMatch(name::matchesDefaultInstance)));
    }
}
