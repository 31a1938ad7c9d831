package dev.tailrace.sandbox.tsql;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.tsql.Expression.*;
import dev.tailrace.sandbox.tsql.Query.*;
import dev.tailrace.sandbox.tsql.Token.Kind;
import dev.tailrace.sandbox.types.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads queries, and lends its cursor to the code that reads statements. */
public final class Parser extends ExpressionParser {
    private static final String[] HINTS = {
        "nolock",
        "readuncommitted",
        "readcommitted",
        "readcommittedlock",
        "repeatableread",
        "serializable",
        "holdlock",
        "updlock",
        "xlock",
        "rowlock",
        "paglock",
        "tablock",
        "tablockx",
        "forceseek",
        "forcescan"
    };

    public Parser(String sql) {
        super(sql);
    }

    public static Select select(List<Item> items, List<Join> from, Condition where) {
        return new Select(false, items, from, where, List.of(), ALWAYS, List.of(), null, null);
    }

    public static Join first(Source source) {
        return new Join(source, false, false, ALWAYS);
    }

    /** Reads a WITH clause, if there is one. */
    public List<Derived> commonTables() {
        return !accept("with")
                ? List.of()
                : list(() -> {
                    String name = identifier();
                    List<String> columns = columnList();
                    expect("as");
                    return new Derived(enclosed(this::query), name, columns);
                });
    }

    @Override
    public Query query() {
        Query body = union();
        List<Order> order = orderBy();
        if (order.isEmpty()) {
            return body;
        }
        Select s = body instanceof Select plain
                ? plain
                : select(
                        List.of(new Item(new Star(Name.of()), "")),
                        List.of(first(new Derived(body, "", List.of()))),
                        ALWAYS);
        Expression offset = accept("offset") ? rowCount() : null;
        Expression top = s.top();
        if (offset != null && accept("fetch")) {
            expectAny("first", "next");
            top = rowCount();
            expect("only");
        }
        return new Select(s.distinct(), s.items(), s.from(), s.where(), s.groups(), s.having(), order, offset, top);
    }

    private Expression rowCount() {
        Expression count = expression();
        expectAny("row", "rows");
        return count;
    }

    private Query union() {
        List<Query> branches = new ArrayList<>(List.of(intersection()));
        String operator = "";
        while (is("union") || is("except")) {
            String next = accept("union", "all") ? "union all" : next().key();
            if (branches.size() > 1 && !next.equals(operator)) {
                branches = new ArrayList<>(List.of(new Combination(operator, branches)));
            }
            operator = next;
            branches.add(intersection());
        }
        return branches.size() == 1 ? branches.get(0) : new Combination(operator, branches);
    }

    private Query intersection() {
        Query left = is("(") ? enclosed(this::query) : select();
        return accept("intersect") ? new Combination("intersect", List.of(left, intersection())) : left;
    }

    private Select select() {
        expect("select");
        boolean distinct = acceptAny("distinct", "all").equals("distinct");
        Expression top = !accept("top") ? null : is("(") ? enclosed(this::expression) : literal(integer());
        List<Item> items = list(this::item);
        if (is("into")) {
            throw Errors.unsupported("SELECT INTO");
        }
        List<Join> from = from();
        Condition where = where();
        List<Expression> groups = accept("group", "by") ? list(this::expression) : List.of();
        Condition having = accept("having") ? condition() : ALWAYS;
        return new Select(distinct, items, from, where, groups, having, List.of(), null, top);
    }

    public Condition where() {
        return accept("where") ? condition() : ALWAYS;
    }

    public Item item() {
        if (accept("*")) {
            return new Item(new Star(Name.of()), "");
        }
        if (peek(1).key().equals("=") && (isIdentifier() || is(Kind.VARIABLE) || is(Kind.STRING))) {
            Token target = next();
            next();
            return target.kind() == Kind.VARIABLE
                    ? new Item(new Arithmetic("=", new Variable(target.key()), expression()), "")
                    : new Item(expression(), target.text());
        }
        Expression value = expression();
        boolean as = accept("as");
        return new Item(value, is(Kind.STRING) ? string() : as || isIdentifier() ? identifier() : "");
    }

    @Override
    List<Order> orderBy() {
        return accept("order", "by")
                ? list(() -> new Order(expression(), acceptAny("asc", "desc").equals("desc")))
                : List.of();
    }

    /** Reads a FROM clause, if there is one. */
    public List<Join> from() {
        List<Join> joins = new ArrayList<>();
        if (!accept("from")) {
            return joins;
        }
        joins.add(first(source()));
        while (true) {
            if (accept(",") || accept("cross", "join")) {
                joins.add(first(source()));
            } else if (is("cross", "apply") || is("outer", "apply")) {
                boolean outer = next().key().equals("outer");
                next();
                joins.add(new Join(source(), outer, true, ALWAYS));
            } else if (is("join") || is("inner") || is("left")) {
                boolean outer = acceptAny("inner", "left").equals("left");
                accept("outer");
                acceptAny("loop", "hash", "merge");
                expect("join");
                Source source = source();
                expect("on");
                joins.add(new Join(source, outer, false, condition()));
            } else if (is("right") || is("full")) {
                throw Errors.unsupported("A RIGHT or FULL join");
            } else {
                return joins;
            }
        }
    }

    public Source source() {
        if (is("(")) {
            Query query = enclosed(() -> accept("values") ? values() : query());
            if (query instanceof Select s && !s.order().isEmpty() && s.top() == null && s.offset() == null) {
                throw new SqlError(1033, 15, "The ORDER BY clause is invalid in derived tables without TOP or OFFSET.");
            }
            accept("as");
            return new Derived(query, identifier(), columnList());
        }
        Name name = tableName();
        List<Expression> arguments = is("(") ? enclosed(() -> is(")") ? List.of() : list(this::expression)) : List.of();
        return new Named(name, arguments, alias(), hints());
    }

    public String alias() {
        return accept("as") || (isIdentifier() && !is("using") && !is("output")) ? identifier() : "";
    }

    /** The name of a table or of a table variable. */
    public Name tableName() {
        return is(Kind.VARIABLE) ? Name.of(next().key()) : name();
    }

    public Set<String> hints() {
        return is("with", "(") && accept("with") ? Set.copyOf(enclosed(() -> list(() -> expectAny(HINTS)))) : Set.of();
    }

    public Values values() {
        return new Values(list(() -> enclosed(() -> list(this::expressionOrDefault))));
    }
}
