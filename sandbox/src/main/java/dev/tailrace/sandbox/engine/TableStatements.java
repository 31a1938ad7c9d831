package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.engine.Extension.Ddl;
import dev.tailrace.sandbox.engine.TableElements.Edit;
import dev.tailrace.sandbox.storage.Rows;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Temporals;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The statements that create, change and drop tables and indexes. */
final class TableStatements {
    private final Parser in;
    private final int start;
    private final TableElements elements;

    TableStatements(Parser in) {
        this.in = in;
        this.start = in.mark();
        this.elements = new TableElements(in);
    }

    Step parse() {
        if (in.accept("create", "table")) {
            return create();
        } else if (in.accept("create")) {
            return createIndex();
        } else if (in.accept("alter", "table")) {
            return step(in.name(), alterations());
        } else if (in.accept("truncate", "table")) {
            return step(in.name(), List.of(new Edit(Ddl.Kind.TRUNCATE, "", (context, draft) -> {})));
        }
        in.expect("drop");
        boolean index = in.expectAny("table", "index").equals("index");
        boolean ifExists = in.accept("if", "exists");
        if (index) {
            Edit edit = dropConstraint(in.identifier(), ifExists);
            in.expect("on");
            return step(in.name(), List.of(edit));
        }
        List<Name> names = in.list(in::name);
        String text = in.textSince(start);
        return Step.ddl(here -> names.stream()
                .filter(name -> !ifExists
                        || here.session
                                .context(name.database())
                                .database()
                                .table(name.schemaOrDefault(), name.last())
                                .isPresent())
                .forEach(name -> change(
                        here.session, name, List.of(new Edit(Ddl.Kind.DROP_TABLE, "", (context, draft) -> {})), text)));
    }

    private Step create() {
        Name name = in.name();
        if (name.last().startsWith("#")) {
            throw Errors.unsupported("A temporary table");
        }
        List<Edit> edits = in.enclosed(elements::list);
        elements.storageOptions();
        return Step.ddl(here -> {
            SessionContext context = here.session.context(name.database());
            String schema = context.schema(name.schemaOrDefault());
            if (!context.access().hasOnSchema("ALTER", schema)) {
                throw new SqlError(
                        262,
                        14,
                        "CREATE TABLE permission denied in database '"
                                + context.database().name() + "'.");
            }
            LocalDateTime now = Temporals.toDatetime(context.now());
            Table empty = new Table(
                    context.database().id(),
                    context.newId(),
                    schema,
                    name.last(),
                    List.of(),
                    List.of(),
                    List.of(),
                    0,
                    now,
                    now,
                    new Rows(List.of(), List.of(), new AtomicLong()));
            context.lock(empty);
            TableDraft draft = new TableDraft(empty);
            edits.forEach(edit -> edit.action().accept(context, draft));
            draft.save(context, false);
        });
    }

    private Step createIndex() {
        Index.Kind kind = in.accept("unique") ? Index.Kind.UNIQUE : Index.Kind.PLAIN;
        String clustering = in.acceptAny("clustered", "nonclustered");
        in.expect("index");
        String name = in.identifier();
        in.expect("on");
        return step(in.name(), List.of(elements.index(name, kind, clustering, "")));
    }

    private List<Edit> alterations() {
        in.accept("with", "check");
        if (in.accept("add")) {
            return elements.list();
        } else if (in.accept("alter", "column")) {
            return List.of(elements.alteration());
        }
        in.expect("drop");
        boolean[] columns = {false};
        return in.list(() -> {
            columns[0] = in.accept("column") || (!in.accept("constraint") && columns[0]);
            boolean ifExists = in.accept("if", "exists");
            return columns[0] ? dropColumn(in.identifier(), ifExists) : dropConstraint(in.identifier(), ifExists);
        });
    }

    private static Edit dropColumn(String name, boolean ifExists) {
        return new Edit(Ddl.Kind.DROP_COLUMN, name, (context, draft) -> {
            if (ifExists && draft.find(name).isEmpty()) {
                return;
            }
            TableColumn column = draft.column(name, 4924);
            draft.requireNoIndexOn(column);
            if (column.fallback() != null) {
                throw new SqlError(5074, "A default is dependent on column '" + name + "'.");
            }
            draft.columns.remove(column);
        });
    }

    private static Edit dropConstraint(String name, boolean ifExists) {
        return new Edit(Ddl.Kind.DROP_INDEX, name, (context, draft) -> {
            List<TableColumn> defaulted = draft.columns.stream()
                    .filter(column -> column.fallback() != null
                            && column.fallback().name().equalsIgnoreCase(name))
                    .toList();
            defaulted.forEach(column -> draft.edit(column, old -> old.defaulting(null)));
            boolean found = !defaulted.isEmpty()
                    || draft.indexes.removeIf(index -> index.name().equalsIgnoreCase(name))
                    || draft.checks.removeIf(check -> check.name().equalsIgnoreCase(name));
            if (!found && !ifExists) {
                throw Errors.notFound(3728, "constraint or index", name);
            }
        });
    }

    private Step step(Name table, List<Edit> edits) {
        String text = in.textSince(start);
        return Step.ddl(here -> change(here.session, table, edits, text));
    }

    /** Locks a table, and edits it between the extensions' hooks. */
    static void change(EngineSession session, Name name, List<Edit> edits, String text) {
        Ddl.Kind kind = edits.get(0).kind();
        int missing = kind == Ddl.Kind.DROP_TABLE ? 3701 : 4902;
        SessionContext context = session.context(name.database());
        if (!context.access().has("ALTER", session.table(name, missing))) {
            throw Errors.notFound(1088, "object", name);
        }
        context.lock(session.table(name, missing));
        Table table = session.table(name, missing);
        List<Ddl> events = session.internal()
                ? List.of()
                : edits.stream()
                        .map(edit -> new Ddl(edit.kind(), table, edit.target(), text))
                        .toList();
        session.engine.extensions.forEach(extension -> events.forEach(event -> extension.beforeDdl(context, event)));
        TableDraft draft = new TableDraft(table);
        edits.forEach(edit -> edit.action().accept(context, draft));
        switch (kind) {
            case DROP_TABLE -> {
                context.remove(table);
                session.transaction().drop(table.rows());
            }
            case RENAME_TABLE, RENAME_COLUMN -> draft.rename(context);
            default -> draft.save(context, kind != Ddl.Kind.TRUNCATE);
        }
        session.engine.extensions.forEach(extension -> events.forEach(event -> extension.afterDdl(context, event)));
    }
}
