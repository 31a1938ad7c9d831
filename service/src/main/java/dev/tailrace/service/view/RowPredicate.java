package dev.tailrace.service.view;

import static java.util.Objects.requireNonNull;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelMutableSource;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.navigation.CelNavigableMutableAst;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.types.CelType;
import dev.cel.compiler.CelCompilerBuilder;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelVariableResolver;
import dev.tailrace.service.catalog.Column;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.v1.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A CEL expression over the columns of one capture instance. Safe for use from many threads. */
final class RowPredicate {
    private static final int MAX_NODES = 500;
    private static final int EXACT_DOUBLE_DIGITS = 15;

    /** A raw or an ordinary string, which is skipped; a column's name in backticks; or a double. */
    private static final Pattern TOKEN = Pattern.compile("""
            (?<!\\w) [bB]?[rR] (?<raw>"{3}|'{3}|["']) .*? \\k<raw>
            | (?<quote>"{3}|'{3}|["']) (?: \\\\. | (?!\\k<quote>)[^\\\\] )*+ \\k<quote>
            | `(?<name>[^`]++)`
            | (?<digits> \\d*+\\.\\d++ | (?<!\\w)\\d++(?=[eE]) ) (?:[eE][+-]?\\d++)?
            """, Pattern.DOTALL | Pattern.COMMENTS);

    private static final Set<String> LITERAL_READERS = Set.of("decimal", "uuid", "timestamp", "duration");
    private static final Set<String> CONNECTIVES = Set.of("_&&_", "_||_");

    /** The calls that can hand on a NULL as it is. */
    private static final Set<String> SELECTORS = Set.of("_?_:_", "_[_]", "dyn");

    private final Scope scope;
    private final Instance instance;
    private final Map<String, Integer> columns = new HashMap<>();
    private final Map<String, String> quoted = new HashMap<>();
    private final List<String> longNumbers = new ArrayList<>();
    private final CelRuntime.Program program;
    private long lastId;

    RowPredicate(String text, Scope scope) {
        this.scope = scope;
        instance = scope.instance();
        if (text.length() > PredicateLanguage.MAX_LENGTH) {
            throw refusal("has more than " + PredicateLanguage.MAX_LENGTH + " characters");
        }
        PredicateLanguage language = PredicateLanguage.INSTANCE;
        try {
            CelMutableAst tree = CelMutableAst.fromCelAst(
                    language.compiler().parse(unquote(text)).getAst());
            List<CelMutableExpr> nodes = CelNavigableMutableAst.fromAst(tree)
                    .getRoot()
                    .allNodes()
                    .map(CelNavigableMutableExpr::expr)
                    .toList();
            if (nodes.size() > MAX_NODES) {
                throw refusal("has more than " + MAX_NODES + " terms and operators");
            }
            lastId = nodes.stream().mapToLong(CelMutableExpr::id).max().orElseThrow();
            CelCompilerBuilder compiler = language.compiler().toCompilerBuilder();
            nodes.stream()
                    .filter(node -> node.getKind() == Kind.IDENT)
                    .map(node -> node.ident().name())
                    .distinct()
                    .forEach(name -> compiler.addVar(name, bind(name)));
            nodes.stream().filter(node -> node.getKind() == Kind.CALL).forEach(this::adapt);
            CelAbstractSyntaxTree checked =
                    compiler.build().check(tree.toParsedAst()).getAst();
            program = language.runtime().createProgram(checked);
        } catch (CelValidationException wrong) {
            throw refusal("is not valid CEL for it: " + wrong.getErrors().get(0).getMessage());
        } catch (CelEvaluationException wrong) {
            throw refusal("cannot be run: " + wrong.getMessage());
        }
    }

    private String unquote(String text) {
        return TOKEN.matcher(text).replaceAll(token -> {
            String digits = token.group("digits");
            if (digits != null && new BigDecimal(digits).stripTrailingZeros().precision() > EXACT_DOUBLE_DIGITS) {
                longNumbers.add(token.group());
            }
            if (token.group("name") == null) {
                return Matcher.quoteReplacement(token.group());
            }
            String name = "_q" + quoted.size() + "_";
            quoted.put(name, token.group("name"));
            return name;
        });
    }

    private CelType bind(String identifier) {
        String name = quoted.getOrDefault(identifier, identifier);
        int index = scope.indexOf(name);
        scope.requireReadable(index);
        Column column = instance.columns().get(index);
        if (column.computed() || column.type().isLegacyLarge()) {
            throw refusal("uses " + column.name() + ", whose old values CDC does not record, as it is "
                    + (column.computed()
                            ? "computed"
                            : "of type " + column.type().name()));
        }
        if (column.type().kind() == ColumnType.Kind.DECIMAL && !longNumbers.isEmpty()) {
            throw refusal("would round " + longNumbers.get(0) + ". Write decimal(\"" + longNumbers.get(0) + "\")");
        }
        columns.put(identifier, index);
        return PredicateLanguage.typeOf(column.type())
                .orElseThrow(() -> refusal("uses " + column.name() + ", which is of type "
                        + column.type().name()));
    }

    private void adapt(CelMutableExpr node) {
        CelMutableExpr.CelMutableCall call = node.call();
        String replacement = PredicateLanguage.DECIMAL_EQUALITY.get(call.function());
        if (replacement != null
                && call.args().stream().anyMatch(this::isDecimal)
                && call.args().stream().noneMatch(RowPredicate::isNull)) {
            call.setFunction(replacement);
        }
        if (LITERAL_READERS.contains(call.function())
                && call.args().stream().allMatch(arg -> arg.getKind() == Kind.CONSTANT)) {
            requireLiteral(node);
        }
        if (CONNECTIVES.contains(call.function())) {
            call.setArgs(call.args().stream().map(this::unknownIfNull).toList());
        }
    }

    /**
     * CEL gives up at a null operand of {@code ||} or {@code &&}, but lets the other operand decide after a failed one.
     * Negating twice keeps a truth value and makes a null fail, so {@code Sold || Id == 7} holds as it does in SQL.
     */
    private CelMutableExpr unknownIfNull(CelMutableExpr operand) {
        boolean nullable = operand.getKind() == Kind.IDENT
                || (operand.getKind() == Kind.CALL
                        && SELECTORS.contains(operand.call().function()));
        return nullable ? not(not(operand)) : operand;
    }

    private CelMutableExpr not(CelMutableExpr operand) {
        return CelMutableExpr.ofCall(++lastId, CelMutableExpr.CelMutableCall.create("!_", operand));
    }

    /** A mistyped literal is refused now, and not at the first row that gets as far as it. */
    private void requireLiteral(CelMutableExpr call) {
        PredicateLanguage language = PredicateLanguage.INSTANCE;
        try {
            CelAbstractSyntaxTree alone =
                    CelMutableAst.of(call, CelMutableSource.newInstance()).toParsedAst();
            language.runtime()
                    .createProgram(language.literals().check(alone).getAst())
                    .eval();
        } catch (CelValidationException | CelEvaluationException wrong) {
            throw refusal("has a malformed " + call.call().function() + "(...). Write them as decimal(\"10.50\"),"
                    + " timestamp(\"2027-01-02T15:04:05Z\"), duration(\"9h30m\") and uuid(\"...\") with its hyphens");
        }
    }

    private boolean isDecimal(CelMutableExpr node) {
        if (node.getKind() == Kind.IDENT) {
            return column(node.ident().name()).type().kind() == ColumnType.Kind.DECIMAL;
        }
        return node.getKind() == Kind.CALL
                && (node.call().function().equals("decimal")
                        || (Set.of("_+_", "_-_", "_*_").contains(node.call().function())
                                && node.call().args().stream().anyMatch(this::isDecimal)));
    }

    private static boolean isNull(CelMutableExpr node) {
        return node.getKind() == Kind.CONSTANT && node.constant().getKind() == CelConstant.Kind.NULL_VALUE;
    }

    private Column column(String identifier) {
        return instance.columns().get(requireNonNull(columns.get(identifier)));
    }

    /** The column of each identifier. */
    Map<String, Integer> bindings() {
        return columns;
    }

    /** As in SQL, a row does not match where a NULL leaves the answer unknown. */
    boolean test(List<Value> row) {
        boolean hasNull = false;
        for (Map.Entry<String, Integer> used : columns.entrySet()) {
            Value value = row.get(used.getValue());
            hasNull |= value.hasAbsent();
            if (value.hasFragmented()) {
                throw refusal("met a value of " + column(used.getKey()).name() + " that is too large to be judged");
            }
        }
        CelVariableResolver values = name -> Optional.ofNullable(columns.get(name))
                .map(index -> PredicateLanguage.valueOf(
                        row.get(index), instance.columns().get(index).type()));
        try {
            return Objects.equals(program.eval(values), true);
        } catch (CelEvaluationException failed) {
            if (hasNull
                    && (failed.getErrorCode() == CelErrorCode.OVERLOAD_NOT_FOUND
                            || failed.getErrorCode() == CelErrorCode.INVALID_ARGUMENT)) {
                return false;
            }
            // The exception's message can quote the row.
            throw refusal("failed on a row: "
                    + failed.getErrorCode().name().toLowerCase(Locale.ROOT).replace('_', ' '));
        }
    }

    private TailraceException refusal(String why) {
        return scope.refusal("the predicate " + why);
    }
}
