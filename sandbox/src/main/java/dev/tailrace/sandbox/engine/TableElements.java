package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.catalog.TableColumn.Formula;
import dev.tailrace.sandbox.engine.Extension.Ddl;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the columns, constraints and indexes of a table's definition, as edits to a draft. */
final class TableElements {
    record Edit(Ddl.Kind kind, String target, BiConsumer<SessionContext, TableDraft> action) {}

    private final Parser in;
    private final List<Edit> edits = new ArrayList<>();

    TableElements(Parser in) {
        this.in = in;
    }

    /** Reads a list of them. Columns come first in the result, since a constraint may name a later one. */
    List<Edit> list() {
        do {
            if (!in.is(")") && !constraint("")) {
                new ColumnReader(in.identifier()).add();
            }
        } while (in.accept(","));
        edits.sort(Comparator.comparing(edit -> edit.kind != Ddl.Kind.ADD_COLUMN));
        return edits;
    }

    /** Reads what follows ALTER COLUMN. */
    Edit alteration() {
        return new ColumnReader(in.identifier()).alter();
    }

    /** Reads a constraint or an index if one comes next; the column is the one being defined, or empty. */
    private boolean constraint(String column) {
        String name = in.accept("constraint") ? in.identifier() : "";
        if (in.accept("primary", "key")) {
            edits.add(key(name, Index.Kind.PRIMARY_KEY, column));
        } else if (in.accept("unique")) {
            edits.add(key(name, Index.Kind.UNIQUE_CONSTRAINT, column));
        } else if (in.accept("index")) {
            edits.add(key(in.identifier(), in.accept("unique") ? Index.Kind.UNIQUE : Index.Kind.PLAIN, column));
        } else if (in.accept("check")) {
            Formula check = formula(name, "CK__", () -> in.enclosed(in::condition));
            edits.add(new Edit(Ddl.Kind.ADD_INDEX, check.name(), (context, draft) -> draft.checks.add(check)));
        } else if (in.accept("default")) {
            Formula value = formula(name, "DF__", in::expression);
            String target = in.accept("for") ? in.identifier() : column;
            boolean withValues = in.accept("with", "values");
            edits.add(new Edit(Ddl.Kind.OTHER, value.name(), (context, draft) -> {
                draft.edit(draft.column(target, 1752), old -> old.defaulting(value));
                if (withValues) {
                    draft.withValues.add(draft.column(target, 1752).id());
                }
            }));
        } else if (in.is("foreign") || in.is("references")) {
            throw Errors.unsupported("A foreign key");
        } else if (name.isEmpty()) {
            return false;
        } else {
            throw in.syntaxError();
        }
        return true;
    }

    private Formula formula(String name, String prefix, Supplier<Expression> reader) {
        int start = in.mark();
        Expression expression = reader.get();
        String text = in.textSince(start);
        return new Formula(
                name.isEmpty() ? prefix + "%08X".formatted(31 * text.hashCode() + start) : name, expression, text);
    }

    private Edit key(String name, Index.Kind kind, String column) {
        return index(name, kind, in.acceptAny("clustered", "nonclustered"), column);
    }

    /** Reads an index's columns and options. */
    Edit index(String name, Index.Kind kind, String clustering, String column) {
        List<Map.Entry<String, String>> keys = in.is("(") || column.isEmpty()
                ? in.enclosed(() -> in.list(() -> Map.entry(in.identifier(), in.acceptAny("asc", "desc"))))
                : List.of(Map.entry(column, ""));
        if (in.accept("include")) {
            in.skipEnclosed();
        }
        if (in.is("where")) {
            throw Errors.unsupported("A filtered index");
        }
        storageOptions();
        return new Edit(Ddl.Kind.ADD_INDEX, name, (context, draft) -> {
            boolean primary = kind == Index.Kind.PRIMARY_KEY;
            boolean hasClustered = draft.indexes.stream().anyMatch(Index::clustered);
            boolean clustered = clustering.equals("clustered") || (clustering.isEmpty() && primary && !hasClustered);
            for (Index other : draft.indexes) {
                if ((primary && other.primary())
                        || (clustered && other.clustered())
                        || other.name().equalsIgnoreCase(name)) {
                    throw new SqlError(
                            1913, "Table '" + draft.name + "' already has such an index: '" + other.name() + "'.");
                }
            }
            List<Integer> ids = new ArrayList<>();
            List<Integer> descending = new ArrayList<>();
            for (var key : keys) {
                TableColumn member = draft.column(key.getKey(), 1911);
                if (primary && member.nullable() && draft.old.position(member.id()) >= 0) {
                    throw new SqlError(
                            8111, "Cannot define PRIMARY KEY constraint on nullable column '" + member.name() + "'.");
                }
                draft.edit(member, old -> old.typed(old.type(), old.alias(), old.nullable() && !primary));
                ids.add(member.id());
                if (key.getValue().equals("desc")) {
                    descending.add(member.id());
                }
            }
            int id = clustered
                    ? 1
                    : draft.indexes.stream().mapToInt(Index::id).max().orElse(1) + 1;
            String generated = "%s__%.8s__%016X".formatted(primary ? "PK" : "UQ", draft.name, context.newId());
            draft.indexes.add(new Index(id, name.isEmpty() ? generated : name, kind, ids, descending));
        });
    }

    /** Where and how rows are stored makes no difference here. */
    void storageOptions() {
        while (in.is("with", "(") || in.is("on") || in.is("textimage_on")) {
            if (in.next().key().equals("with")) {
                in.skipEnclosed();
            } else {
                in.identifier();
            }
        }
    }

    private final class ColumnReader {
        private final String name;
        private String collation = "";
        private boolean sparse;
        private @Nullable Boolean nullable;
        private @Nullable String mask;
        private TableColumn.@Nullable Identity identity;

        ColumnReader(String name) {
            this.name = name;
        }

        void add() {
            Formula formula = in.accept("as") ? formula("", "", in::expression) : null;
            Expression.TypeName written = formula == null ? in.typeName() : null;
            attributes();
            edits.add(new Edit(Ddl.Kind.ADD_COLUMN, name, (context, draft) -> {
                draft.requireFree(name);
                if (draft.columns.size() == 1024) {
                    throw new SqlError(1702, "Column '" + name + "' exceeds the maximum of 1024 columns.");
                }
                TableColumn column = new TableColumn(
                        ++draft.lastColumnId, name, Types.INT, null, true, sparse, mask, identity, formula, null);
                if (written != null) {
                    column = declared(context, column, written);
                } else if (formula != null) {
                    column = column.typed(collated(context, resultType(context, draft, formula)), null, true);
                }
                draft.columns.add(column);
            }));
        }

        Edit alter() {
            boolean adds = in.is("add", "masked") && in.accept("add");
            Expression.TypeName written = adds || in.accept("drop", "masked") ? null : in.typeName();
            attributes();
            return new Edit(Ddl.Kind.ALTER_COLUMN, name, (context, draft) -> {
                TableColumn old = draft.column(name, 4924);
                TableColumn altered = (written == null ? old : declared(context, old, written)).masked(mask);
                SqlType was = old.type();
                SqlType lengthened = Types.collated(
                        SqlType.sized(
                                was.kind(),
                                Math.max(was.length(), altered.type().length())),
                        was.collation());
                if (!altered.type().equals(was)
                        && (Types.fixed(was) || !altered.type().equals(lengthened))) {
                    draft.requireNoIndexOn(old);
                }
                draft.edit(old, same -> altered);
            });
        }

        private void attributes() {
            do {
                if (in.is("null") || in.is("not", "null")) {
                    nullable = !in.accept("not");
                    in.next();
                } else if (in.accept("collate")) {
                    collation = in.identifier();
                } else if (in.accept("identity")) {
                    List<Long> numbers = in.is("(") ? in.enclosed(() -> in.list(in::integer)) : List.of(1L, 1L);
                    identity = new TableColumn.Identity(numbers.get(0), numbers.getLast());
                } else if (in.accept("masked", "with", "(", "function", "=")) {
                    mask = in.string();
                    in.expect(")");
                } else if (in.accept("sparse")) {
                    sparse = true;
                } else if (in.acceptAny("persisted", "rowguidcol").isEmpty() && !constraint(name)) {
                    return;
                }
            } while (true);
        }

        private TableColumn declared(SessionContext context, TableColumn column, Expression.TypeName written) {
            Compiler compiler = new Compiler(context.session);
            SqlType type = collated(context, compiler.type(written));
            Optional<Database.AliasType> alias = compiler.alias(written);
            boolean sysname = written.name().last().equalsIgnoreCase("sysname");
            boolean usually = !sysname
                    && column.identity() == null
                    && type.kind() != SqlType.Kind.TIMESTAMP
                    && alias.map(Database.AliasType::nullable).orElse(true);
            return column.typed(
                    type,
                    sysname ? "sysname" : alias.map(Database.AliasType::name).orElse(null),
                    nullable == null ? usually : nullable);
        }

        private SqlType collated(SessionContext context, SqlType type) {
            String inherited = type.collation() == null ? context.database().collation() : type.collation();
            String chosen =
                    collation.isEmpty() || collation.equalsIgnoreCase("database_default") ? inherited : collation;
            Collation.named(chosen);
            return Types.collated(type, chosen);
        }
    }

    static SqlType resultType(SessionContext context, TableDraft draft, Formula formula) {
        Compiler compiler = new Compiler(context.session);
        List<Column> columns = draft.columns.stream()
                .map(column -> new Column(column.name(), column.type()))
                .toList();
        Scope scope = new Scope(null).add(new Scope.Range(Name.of(draft.name), compiler.slot(), columns, null, false));
        return compiler.value(formula.expression(), scope).type();
    }
}
