package dev.tailrace.sandbox.tsql;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.tsql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A cursor over the tokens of a batch. Keywords are given in lower case. */
public class Tokens {
    private static final Set<String> RESERVED = Set.of("""
            add all alter and any as asc authorization backup begin between break browse bulk by cascade case check
            checkpoint close clustered coalesce collate column commit compute constraint contains containstable continue
            convert create cross current current_date current_time current_timestamp current_user cursor database dbcc
            deallocate declare default delete deny desc distinct distributed double drop else end errlvl escape except exec
            execute exists exit external fetch file fillfactor for foreign freetext freetexttable from full function goto
            grant group having holdlock identity identity_insert identitycol if in index inner insert intersect into is join
            key kill left like lineno merge national nocheck nonclustered not null nullif of off offsets on open
            opendatasource openquery openrowset openxml option or order outer over percent pivot plan primary print proc
            procedure public raiserror read readtext reconfigure references replication restore restrict return revert
            revoke right rollback rowcount rowguidcol rule save schema select session_user set setuser shutdown some
            statistics system_user table tablesample textsize then to top tran transaction trigger truncate try_convert
            tsequal union unique unpivot update updatetext use user values varying view waitfor when where while with
            writetext""".split("\\s"));

    private final String sql;
    private final List<Token> tokens;
    private int at;

    Tokens(String sql) {
        this.sql = sql;
        this.tokens = Lexer.split(sql);
    }

    public Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    public Token next() {
        if (atEnd()) {
            throw syntaxError();
        }
        return tokens.get(at++);
    }

    public boolean atEnd() {
        return is(Kind.END);
    }

    public int mark() {
        return at;
    }

    /** The text from a mark to the last token taken. */
    public String textSince(int mark) {
        return sql.substring(tokens.get(mark).start(), tokens.get(at - 1).end());
    }

    public boolean is(Kind kind) {
        return peek(0).kind() == kind;
    }

    /** Whether these come next, in this order. */
    public boolean is(String... keys) {
        for (int i = 0; i < keys.length; i++) {
            if (!peek(i).key().equals(keys[i])) {
                return false;
            }
        }
        return true;
    }

    public boolean accept(String... keys) {
        boolean found = is(keys);
        at += found ? keys.length : 0;
        return found;
    }

    /** Takes one of these if it comes next and returns it, or else returns the empty string. */
    public String acceptAny(String... keys) {
        return List.of(keys).contains(peek(0).key()) ? next().key() : "";
    }

    public String expectAny(String... keys) {
        String key = acceptAny(keys);
        if (key.isEmpty()) {
            throw syntaxError();
        }
        return key;
    }

    public void expect(String... keys) {
        for (String key : keys) {
            expectAny(key);
        }
    }

    public Token expect(Kind kind) {
        if (!is(kind)) {
            throw syntaxError();
        }
        return next();
    }

    public boolean isIdentifier() {
        return is(Kind.QUOTED) || (is(Kind.WORD) && !RESERVED.contains(peek(0).key()));
    }

    public String identifier() {
        if (!isIdentifier()) {
            throw syntaxError();
        }
        return next().text();
    }

    public Name name() {
        List<String> parts = new ArrayList<>(List.of(identifier()));
        while (!is(".", "*") && accept(".")) {
            parts.add(is(".") ? "" : identifier());
        }
        return new Name(parts);
    }

    public String string() {
        return (is(Kind.UNICODE) ? next() : expect(Kind.STRING)).text();
    }

    public long integer() {
        boolean negative = accept("-");
        if (!is(Kind.NUMBER) || !peek(0).text().matches("\\d{1,18}")) {
            throw syntaxError();
        }
        return Long.parseLong(next().text()) * (negative ? -1 : 1);
    }

    public <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    public <T> T enclosed(Supplier<T> content) {
        expect("(");
        T result = content.get();
        expect(")");
        return result;
    }

    /** Reads a list of names in parentheses, if there is one. */
    public List<String> columnList() {
        return is("(") && !is("(", "select") ? enclosed(() -> list(this::identifier)) : List.of();
    }

    /** Passes over options that change nothing here, such as a fill factor. */
    public void skipEnclosed() {
        expect("(");
        while (!accept(")")) {
            if (is("(")) {
                skipEnclosed();
            } else {
                next();
            }
        }
    }

    public SqlError syntaxError() {
        Token near = atEnd() && at > 0 ? tokens.get(at - 1) : peek(0);
        return RESERVED.contains(near.key())
                ? new SqlError(156, 15, "Incorrect syntax near the keyword '" + near.text() + "'.")
                : new SqlError(102, 15, "Incorrect syntax near '%.128s'.".formatted(near.text()));
    }
}
