package dev.tailrace.sandbox.tsql;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.tsql.Expression.*;
import dev.tailrace.sandbox.tsql.Token.Kind;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Numbers;
import dev.tailrace.sandbox.types.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads expressions and conditions. BETWEEN, IN lists and IIF become the plainer forms they stand for. */
public abstract class ExpressionParser extends Tokens {
    public static final Condition ALWAYS = new And(List.of());

    private static final Set<String> TAKE_DATE_PART = Set.of("dateadd", "datediff", "datediff_big", "datepart");

    ExpressionParser(String sql) {
        super(sql);
    }

    public abstract Query query();

    abstract List<Query.Order> orderBy();

    public static Literal literal(long value) {
        return new Literal(new TypedValue(Types.INT, value));
    }

    public static Literal literal(String value) {
        return new Literal(new TypedValue(Types.fitting(SqlType.Kind.NVARCHAR, value.length()), value));
    }

    public Condition condition() {
        return asCondition(disjunction());
    }

    private Condition asCondition(Expression expression) {
        if (expression instanceof Condition condition) {
            return condition;
        }
        throw new SqlError(
                4145, 15, "An expression of non-boolean type specified in a context where a condition is expected.");
    }

    private Expression disjunction() {
        return chain("or", () -> chain("and", this::negation, And::new), Or::new);
    }

    private Expression chain(String word, Supplier<Expression> term, Function<List<Condition>, Condition> join) {
        Expression first = term.get();
        if (!is(word)) {
            return first;
        }
        List<Condition> terms = new ArrayList<>(List.of(asCondition(first)));
        while (accept(word)) {
            terms.add(asCondition(term.get()));
        }
        return join.apply(terms);
    }

    private Expression negation() {
        if (accept("not")) {
            return new Not(asCondition(negation()));
        }
        if (accept("exists")) {
            return new Exists(enclosed(this::query));
        }
        Expression left = expression();
        String operator = acceptAny("=", "<>", "!=", "<", "<=", ">", ">=");
        if (!operator.isEmpty()) {
            return new Comparison(operator.equals("!=") ? "<>" : operator, left, expression());
        }
        if (accept("is", "null")) {
            return new IsNull(left);
        }
        if (accept("is", "not", "null")) {
            return new Not(new IsNull(left));
        }
        if (accept("not")) {
            return new Not(membership(left));
        }
        return is("between") || is("like") || is("in") ? membership(left) : left;
    }

    private Condition membership(Expression left) {
        if (accept("between")) {
            Condition low = new Comparison(">=", left, expression());
            expect("and");
            return new And(List.of(low, new Comparison("<=", left, expression())));
        }
        if (accept("like")) {
            return new Like(left, expression(), accept("escape") ? expression() : literal(""));
        }
        expect("in");
        return enclosed(() -> is("select")
                ? new In(left, query())
                : new Or(this.<Condition>list(() -> new Comparison("=", left, expression()))));
    }

    public Expression expression() {
        return operations(() -> operations(this::signed, "*", "/", "%"), "+", "-", "&", "|", "^");
    }

    public Expression expressionOrDefault() {
        return accept("default") ? new Default() : expression();
    }

    private Expression operations(Supplier<Expression> operand, String... operators) {
        Expression left = operand.get();
        for (String operator = acceptAny(operators); !operator.isEmpty(); operator = acceptAny(operators)) {
            left = new Arithmetic(operator, left, operand.get());
        }
        return left;
    }

    private Expression signed() {
        if (accept("-")) {
            return is(Kind.NUMBER) ? number("-" + next().text()) : call("-", List.of(signed()));
        }
        if (accept("+")) {
            return signed();
        }
        Expression value = primary();
        return accept("collate") ? new Collate(value, identifier()) : value;
    }

    private Expression primary() {
        return switch (peek(0).kind()) {
            case NUMBER -> number(next().text());
            case UNICODE -> literal(next().text());
            case STRING -> {
                String text = next().text();
                yield new Literal(new TypedValue(Types.fitting(SqlType.Kind.VARCHAR, text.length()), text));
            }
            case BINARY -> {
                String digits = next().text();
                byte[] bytes = HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
                yield new Literal(new TypedValue(Types.fitting(SqlType.Kind.VARBINARY, bytes.length), bytes));
            }
            case VARIABLE ->
                peek(0).key().startsWith("@@") ? call(next().key(), List.of()) : new Variable(next().key());
            case SYMBOL -> enclosed(() -> is("select") ? new Subquery(query()) : disjunction());
            default -> word();
        };
    }

    private static Literal number(String text) {
        BigDecimal value = new BigDecimal(text.replace("$", ""));
        SqlType type;
        if (text.contains("$")) {
            type = SqlType.of(SqlType.Kind.MONEY);
        } else if (text.contains("e") || text.contains("E")) {
            type = Types.FLOAT;
        } else if (!text.contains(".") && value.unscaledValue().abs().bitLength() < Integer.SIZE) {
            type = Types.INT;
        } else {
            type = Types.numeric(SqlType.Kind.NUMERIC, Math.max(value.precision(), value.scale()), value.scale());
        }
        if (type.precision() > 38) {
            throw new SqlError(1007, 15, "The number '" + text + "' is out of the range for numeric representation.");
        }
        return new Literal(new TypedValue(type, Numbers.fit(value, type)));
    }

    private Expression word() {
        if (accept("null")) {
            return new Null();
        }
        if (accept("case")) {
            return choice();
        }
        String bare = acceptAny("current_timestamp", "current_user", "session_user", "system_user", "user");
        if (!bare.isEmpty()) {
            return call(bare, List.of());
        }
        String special = peek(1).key().equals("(")
                ? acceptAny(
                        "cast",
                        "try_cast",
                        "parse",
                        "convert",
                        "try_convert",
                        "iif",
                        "left",
                        "right",
                        "coalesce",
                        "nullif")
                : "";
        if (!special.isEmpty()) {
            return enclosed(() -> special(special));
        }
        Name name = name();
        if (is("::")) {
            throw Errors.unsupported("A method of the type " + name);
        }
        return accept(".", "*") ? new Star(name) : is("(") ? call(name) : new ColumnName(name);
    }

    private Expression special(String word) {
        return switch (word) {
            case "cast", "try_cast", "parse" -> {
                Expression value = expression();
                expect("as");
                yield new Cast(value, typeName(), Casts.NO_STYLE, word.startsWith("try"));
            }
            case "convert", "try_convert" -> {
                TypeName type = typeName();
                expect(",");
                yield new Cast(
                        expression(), type, accept(",") ? (int) integer() : Casts.NO_STYLE, word.startsWith("try"));
            }
            case "iif" -> {
                Condition condition = condition();
                expect(",");
                Expression result = expression();
                expect(",");
                yield new Case(List.of(condition), List.of(result), expression());
            }
            default -> call(word, list(this::expression));
        };
    }

    private Expression choice() {
        Expression subject = is("when") ? null : expression();
        List<Condition> conditions = new ArrayList<>();
        List<Expression> results = new ArrayList<>();
        do {
            expect("when");
            conditions.add(subject == null ? condition() : new Comparison("=", subject, expression()));
            expect("then");
            results.add(expression());
        } while (is("when"));
        Expression otherwise = accept("else") ? expression() : new Null();
        expect("end");
        return new Case(conditions, results, otherwise);
    }

    private static Call call(String name, List<Expression> arguments) {
        return new Call(Name.of(name), arguments, false, null);
    }

    private Call call(Name name) {
        boolean datePart = TAKE_DATE_PART.contains(name.toString().toLowerCase(Locale.ROOT));
        expect("(");
        boolean distinct = accept("distinct");
        List<Expression> arguments = new ArrayList<>();
        if (datePart) {
            arguments.add(literal(expect(Kind.WORD).key()));
            expect(",");
        }
        if (!accept("*") && !is(")")) {
            arguments.addAll(list(this::expression));
        }
        expect(")");
        return new Call(name, arguments, distinct, accept("over") ? enclosed(this::window) : null);
    }

    private Window window() {
        return new Window(accept("partition", "by") ? list(this::expression) : List.of(), orderBy());
    }

    public TypeName typeName() {
        Name name = accept("double", "precision") ? Name.of("float") : name();
        return new TypeName(
                name, is("(") ? enclosed(() -> list(() -> accept("max") ? SqlType.MAX : (int) integer())) : List.of());
    }
}
