package dev.tailrace.service.catalog;

/** What one caller may see of one source. What it may not see does not exist for it. */
public interface Grants {
    Grants ALL = new Grants() {
        @Override
        public boolean allows(TableName table) {
            return true;
        }

        @Override
        public boolean allows(TableName table, String column) {
            return true;
        }

        @Override
        public boolean allowsEveryColumn(TableName table) {
            return true;
        }

        @Override
        public boolean mayBe(Table hidden) {
            return true;
        }
    };

    boolean allows(TableName table);

    /** Whether a table whose name the service cannot see may be one that is granted, by its instance's name. */
    boolean mayBe(Table hidden);

    boolean allows(TableName table, String column);

    /** Also those that it has had, or will have. */
    boolean allowsEveryColumn(TableName table);
}
