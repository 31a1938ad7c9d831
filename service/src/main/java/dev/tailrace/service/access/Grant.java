package dev.tailrace.service.access;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.Table;
import dev.tailrace.service.catalog.TableName;
import java.util.List;
import java.util.stream.Stream;

/**
 * Leave to read some tables of a source.
 *
 * @param source a name, or {@code *}
 * @param columns empty for all of them
 */
record Grant(String source, List<NamePattern> tables, List<String> columns) {
    static boolean names(String granted, String source) {
        return granted.equals("*") || granted.equalsIgnoreCase(source);
    }

    /** What several grants on one source add up to. */
    static Grants union(List<Grant> grants) {
        return new Grants() {
            @Override
            public boolean allows(TableName table) {
                return on(table).findAny().isPresent();
            }

            @Override
            public boolean allows(TableName table, String column) {
                return on(table)
                        .anyMatch(grant -> grant.columns().isEmpty()
                                || grant.columns().stream().anyMatch(column::equalsIgnoreCase));
            }

            @Override
            public boolean allowsEveryColumn(TableName table) {
                return on(table).anyMatch(grant -> grant.columns().isEmpty());
            }

            @Override
            public boolean mayBe(Table hidden) {
                return grants.stream().flatMap(grant -> grant.tables().stream()).anyMatch(hidden::wasNamed);
            }

            private Stream<Grant> on(TableName table) {
                return grants.stream().filter(grant -> grant.tables().stream().anyMatch(name -> name.matches(table)));
            }
        };
    }
}
