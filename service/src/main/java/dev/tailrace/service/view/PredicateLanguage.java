package dev.tailrace.service.view;

import com.google.common.base.CharMatcher;
import com.google.protobuf.Timestamp;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.NullableType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import dev.tailrace.contract.Ticks;
import dev.tailrace.contract.Uuids;
import dev.tailrace.service.catalog.ColumnType;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.Value;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * CEL as predicates use it: with exact decimals and UUIDs, and without the macros that loop, so that the cost of an
 * expression is bounded by its length.
 */
final class PredicateLanguage {
    static final int MAX_LENGTH = 4_096;
    static final CelType DECIMAL = OpaqueType.create("sql.decimal");
    static final CelType UUID_TYPE = OpaqueType.create("sql.uuid");

    /** CEL's equality wants one type on both sides, so where one is a decimal these functions take its place. */
    static final Map<String, String> DECIMAL_EQUALITY =
            Map.of("_==_", "decimal_equals", "_!=_", "decimal_differs", "@in", "decimal_in");

    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    static final PredicateLanguage INSTANCE = new PredicateLanguage();

    private final List<CelFunctionDecl> declarations = new ArrayList<>();
    private final List<CelFunctionBinding> bindings = new ArrayList<>();
    private final CelCompiler compiler;
    private final CelRuntime runtime;

    private record Operand(String name, CelType type, Class<?> javaClass) {}

    private PredicateLanguage() {
        Operand decimal = new Operand("decimal", DECIMAL, Decimal.class);
        Operand text = new Operand("string", SimpleType.STRING, String.class);
        List<Operand> literals = List.of(
                new Operand("int", SimpleType.INT, Long.class), new Operand("double", SimpleType.DOUBLE, Double.class));
        List<List<Operand>> pairs = new ArrayList<>(List.of(List.of(decimal, decimal)));
        for (Operand literal : literals) {
            pairs.addAll(List.of(List.of(decimal, literal), List.of(literal, decimal)));
            define("decimal", DECIMAL, List.of(literal), args -> Decimal.of(args[0]));
        }
        define("decimal", DECIMAL, List.of(text), args -> new Decimal(new BigDecimal(((String) args[0]).strip())));
        define("uuid", UUID_TYPE, List.of(text), args -> uuid((String) args[0]));
        Map<String, IntPredicate> orderings = Map.of(
                "_<_",
                order -> order < 0,
                "_<=_",
                order -> order <= 0,
                "_>_",
                order -> order > 0,
                "_>=_",
                order -> order >= 0);
        Map<String, BinaryOperator<BigDecimal>> arithmetic =
                Map.of("_+_", BigDecimal::add, "_-_", BigDecimal::subtract, "_*_", BigDecimal::multiply);
        for (List<Operand> pair : pairs) {
            orderings.forEach((name, holds) -> define(
                    name,
                    SimpleType.BOOL,
                    pair,
                    args -> holds.test(number(args[0]).compareTo(number(args[1])))));
            arithmetic.forEach((name, apply) ->
                    define(name, DECIMAL, pair, args -> new Decimal(apply.apply(number(args[0]), number(args[1])))));
            List<Operand> anyValues = pair.stream()
                    .map(each -> new Operand(each.name(), each.type(), Object.class))
                    .toList();
            define("decimal_equals", SimpleType.BOOL, anyValues, args -> same(args[0], args[1]));
            define("decimal_differs", SimpleType.BOOL, anyValues, args -> !same(args[0], args[1]));
        }
        define(
                "decimal_in",
                SimpleType.BOOL,
                List.of(
                        new Operand("any", DECIMAL, Object.class),
                        new Operand("list", ListType.create(SimpleType.DYN), List.class)),
                args -> ((List<?>) args[1]).stream().anyMatch(element -> same(args[0], element)));

        CelOptions options = CelOptions.current()
                .maxExpressionCodePointSize(2 * MAX_LENGTH)
                .maxRegexProgramSize(1_000)
                .enableHeterogeneousNumericComparisons(true)
                .enableTimestampEpoch(true)
                .build();
        CelStringExtensions strings = CelExtensions.strings(
                CelStringExtensions.Function.LOWER_ASCII,
                CelStringExtensions.Function.UPPER_ASCII,
                CelStringExtensions.Function.TRIM);
        compiler = CelCompilerFactory.standardCelCompilerBuilder()
                .setOptions(options)
                .addLibraries(strings)
                .addFunctionDeclarations(declarations)
                .setResultType(SimpleType.BOOL)
                .build();
        runtime = CelRuntimeFactory.standardCelRuntimeBuilder()
                .setOptions(options)
                .addLibraries(strings)
                .addFunctionBindings(bindings)
                .build();
    }

    @SuppressWarnings("Immutable") // The bodies are pure functions.
    private void define(String function, CelType result, List<Operand> operands, Function<Object[], Object> body) {
        List<Class<?>> classes =
                operands.stream().<Class<?>>map(Operand::javaClass).toList();
        String id = function + operands.stream().map(Operand::name).collect(Collectors.joining("_", "_", ""));
        declarations.add(CelFunctionDecl.newFunctionDeclaration(
                function,
                CelOverloadDecl.newGlobalOverload(
                        id, result, operands.stream().map(Operand::type).toList())));
        bindings.add(CelFunctionBinding.from(id, classes, body::apply));
    }

    /** {@code UUID.fromString} alone pads a short group, so a lost digit would name another row. */
    private static UUID uuid(String text) {
        if (!UUID_TEXT.matcher(text).matches()) {
            throw new IllegalArgumentException("A uuid has groups of 8, 4, 4, 4 and 12 hex digits");
        }
        return UUID.fromString(text);
    }

    private static BigDecimal number(Object value) {
        return Decimal.of(value).number();
    }

    private static boolean same(Object left, Object right) {
        boolean numbers = Stream.of(left, right).allMatch(each -> each instanceof Decimal || each instanceof Number);
        return numbers ? Decimal.of(left).equals(Decimal.of(right)) : left.equals(right);
    }

    CelCompiler compiler() {
        return compiler;
    }

    /** For expressions of any type. */
    CelCompiler literals() {
        return compiler.toCompilerBuilder().setResultType(SimpleType.DYN).build();
    }

    CelRuntime runtime() {
        return runtime;
    }

    /** Nothing for a type that predicates cannot use. */
    static Optional<CelType> typeOf(ColumnType type) {
        return Optional.ofNullable(
                switch (type.kind()) {
                    case BOOLEAN -> NullableType.create(SimpleType.BOOL);
                    case INTEGER -> NullableType.create(SimpleType.INT);
                    case REAL, DOUBLE -> NullableType.create(SimpleType.DOUBLE);
                    case TEXT -> NullableType.create(SimpleType.STRING);
                    case BINARY -> NullableType.create(SimpleType.BYTES);
                    case DATE, DATE_TIME, DATE_TIME_OFFSET -> SimpleType.TIMESTAMP;
                    case TIME -> SimpleType.DURATION;
                    case DECIMAL -> DECIMAL;
                    case UUID -> UUID_TYPE;
                    case VARIANT, UNKNOWN -> null;
                });
    }

    /**
     * A time without a zone counts as UTC, and fixed-width text loses its padding. NULL is CEL's own null, since
     * {@code in} does not find protobuf's in a list.
     */
    static Object valueOf(Value value, ColumnType type) {
        return switch (value.getKindCase()) {
            case BOOLEAN -> value.getBoolean();
            case INTEGER -> value.getInteger();
            case REAL -> Double.valueOf(Float.toString(value.getReal()));
            case DOUBLE -> value.getDouble();
            case DECIMAL -> new Decimal(new BigDecimal(value.getDecimal()));
            case TEXT -> unpadded(value.getText(), type);
            case UTF16 -> unpadded(value.getUtf16().toString(StandardCharsets.UTF_16LE), type);
            case BINARY -> value.getBinary();
            case DATE ->
                Timestamp.newBuilder().setSeconds(86_400L * value.getDate()).build();
            case TIME ->
                Messages.duration(Duration.ofNanos(Ticks.toTime(value.getTime()).toNanoOfDay()));
            case DATE_TIME -> timestamp(value.getDateTime(), 0);
            case DATE_TIME_OFFSET ->
                timestamp(
                        value.getDateTimeOffset().getDateTime(),
                        value.getDateTimeOffset().getOffsetMinutes());
            case UUID -> Uuids.read(value.getUuid().asReadOnlyByteBuffer());
            case ABSENT, VARIANT, FRAGMENTED, KIND_NOT_SET -> NullValue.NULL_VALUE;
        };
    }

    private static String unpadded(String text, ColumnType type) {
        boolean fixed = type.name().equals("char") || type.name().equals("nchar");
        return fixed ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
    }

    private static Timestamp timestamp(long ticks, int offsetMinutes) {
        return Messages.timestamp(Ticks.toDateTime(ticks).toInstant(ZoneOffset.ofTotalSeconds(60 * offsetMinutes)));
    }
}
