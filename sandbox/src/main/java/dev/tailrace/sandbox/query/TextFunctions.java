package dev.tailrace.sandbox.query;

import static dev.tailrace.sandbox.query.Functions.define;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The built-in functions on text and bytes. */
final class TextFunctions {
    private TextFunctions() {}

    static void defineAll() {
        define("substring", 3, 3, a -> {
            Value whole = Types.binary(a.get(0).type()) ? a.get(0) : text(a.get(0));
            return Value.strict(
                    like(
                            whole.type(),
                            whole.type().length() == 0
                                    ? Types.longest(whole.type())
                                    : whole.type().length()),
                    List.of(whole, number(a.get(1)), number(a.get(2))),
                    v -> slice(v[0], (Long) v[1], (Long) v[2]));
        });
        define("left", 2, 2, a -> withCount(a, v -> slice(v[0], 1, (Long) v[1])));
        define(
                "right",
                2,
                2,
                a -> withCount(a, v -> slice(v[0], ((String) v[0]).length() - (Long) v[1] + 1, (Long) v[1])));
        define(
                "replicate",
                2,
                2,
                a -> grown(
                        text(a.get(0)),
                        number(a.get(1)),
                        v -> (Long) v[1] < 0 ? null : ((String) v[0]).repeat(Math.toIntExact((Long) v[1]))));
        define(
                "len",
                1,
                1,
                a -> text(a.get(0))
                        .map(Functions.lengthType(a.get(0).type()), v -> (long) Collation.trimmedLength((String) v)));
        define("upper", 1, 1, a -> edit(a, text -> text.toUpperCase(Locale.ROOT)));
        define("lower", 1, 1, a -> edit(a, text -> text.toLowerCase(Locale.ROOT)));
        define("ltrim", 1, 1, a -> edit(a, text -> text.replaceFirst("^ +", "")));
        define("rtrim", 1, 1, a -> edit(a, text -> text.substring(0, Collation.trimmedLength(text))));
        define(
                "json_value",
                2,
                2,
                a -> Value.strict(
                        SqlType.sized(Kind.NVARCHAR, JsonValue.LONGEST),
                        List.of(text(a.get(0)), text(a.get(1))),
                        v -> JsonValue.of((String) v[0], (String) v[1])));
        define("concat", 2, 254, TextFunctions::concat);
        define("replace", 3, 3, a -> {
            List<Value> texts = a.stream().map(TextFunctions::text).toList();
            SqlType type = Value.commonType(texts);
            return Value.strict(
                            like(type, SqlType.MAX),
                            texts,
                            v -> ((String) v[1]).isEmpty()
                                    ? v[0]
                                    : finder(v[1], v[0], type).replaceAll(Matcher.quoteReplacement((String) v[2])))
                    .cast(like(type, Types.large(type) ? SqlType.MAX : Types.longest(type)));
        });
        define(
                "charindex",
                2,
                2,
                a -> Value.strict(Types.INT, List.of(text(a.get(0)), text(a.get(1))), v -> {
                    Matcher matcher = finder(v[0], v[1], a.get(1).type());
                    return !((String) v[0]).isEmpty() && matcher.find() ? matcher.start() + 1L : 0L;
                }));
        define(
                "nchar",
                1,
                1,
                a -> Value.strict(
                        SqlType.sized(Kind.NCHAR, 1),
                        List.of(number(a.get(0))),
                        v -> (Long) v[0] >>> 16 == 0 ? String.valueOf((char) ((Long) v[0]).intValue()) : null));
        define(
                "char",
                1,
                1,
                a -> Value.strict(
                        SqlType.sized(Kind.CHAR, 1),
                        List.of(number(a.get(0))),
                        v -> (Long) v[0] >>> 8 == 0
                                ? Collation.named(Collation.DEFAULT).decode(new byte[] {((Long) v[0]).byteValue()})
                                : null));
        define(
                "unicode",
                1,
                1,
                a -> Value.strict(
                        Types.INT,
                        List.of(text(a.get(0))),
                        v -> ((String) v[0]).isEmpty() ? null : (Object) (long) ((String) v[0]).charAt(0)));
        define(
                "quotename",
                1,
                1,
                a -> Value.strict(
                        Types.nvarchar(258),
                        List.of(text(a.get(0))),
                        v -> ((String) v[0]).length() > 128 ? null : "[" + ((String) v[0]).replace("]", "]]") + "]"));
        define("hashbytes", 2, 2, a -> {
            SqlType input = a.get(1).type();
            if (input.length() == 0) {
                throw new SqlError(
                        8116,
                        "Argument data type " + Types.spell(input)
                                + " is invalid for argument 2 of hashbytes function.");
            }
            return Value.strict(
                    SqlType.sized(Kind.VARBINARY, 8000),
                    List.of(text(a.get(0)), a.get(1).cast(Types.BYTES)),
                    v -> hash((String) v[0], (byte[]) v[1]));
        });
    }

    private static Value text(Value value) {
        return Types.text(value.type())
                ? value
                : value.cast(Types.fitting(
                        Kind.VARCHAR, Types.binary(value.type()) ? value.type().length() : 50));
    }

    private static Value number(Value value) {
        return value.cast(Types.BIGINT);
    }

    private static SqlType like(SqlType type, long length) {
        return Types.collated(Types.fitting(Types.varying(type), length), type.collation());
    }

    private static Value edit(List<Value> arguments, UnaryOperator<String> change) {
        Value text = text(arguments.get(0));
        return text.map(like(text.type(), text.type().length()), value -> change.apply((String) value));
    }

    private static Value withCount(List<Value> arguments, Value.Strict body) {
        Value text = text(arguments.get(0));
        return Value.strict(like(text.type(), text.type().length()), List.of(text, number(arguments.get(1))), body);
    }

    /** A result stops at 8,000 bytes unless the input was {@code (max)}. */
    private static Value grown(Value text, Value count, Value.Strict body) {
        SqlType type = text.type();
        return Value.strict(like(type, SqlType.MAX), List.of(text, count), body)
                .cast(like(type, Types.large(type) ? SqlType.MAX : Types.longest(type)));
    }

    private static Object slice(Object whole, long start, long length) {
        if (length < 0) {
            throw new SqlError(537, "Invalid length parameter passed to the LEFT or SUBSTRING function.");
        }
        int size = whole instanceof String text ? text.length() : ((byte[]) whole).length;
        int from = (int) Math.min(size, Math.max(0, start - 1));
        int to = (int) Math.min(size, Math.max(from, start - 1 + Math.min(length, Integer.MAX_VALUE)));
        return whole instanceof String text ? text.substring(from, to) : Arrays.copyOfRange((byte[]) whole, from, to);
    }

    private static Value concat(List<Value> arguments) {
        List<Value> texts = arguments.stream().map(TextFunctions::text).toList();
        SqlType common = Value.commonType(texts);
        long length = texts.stream().mapToLong(text -> text.type().length()).sum();
        return new Value(like(common, SqlType.MAX), frame -> {
                    StringBuilder joined = new StringBuilder();
                    for (Object part : Value.row(texts, frame)) {
                        joined.append(part == null ? "" : part);
                    }
                    return joined.toString();
                })
                .cast(like(common, Types.large(common) ? SqlType.MAX : Math.min(length, Types.longest(common))));
    }

    private static Matcher finder(Object sought, Object text, SqlType type) {
        int folding = Collation.of(type).caseSensitive() ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
        return Pattern.compile((String) sought, Pattern.LITERAL | folding).matcher((String) text);
    }

    private static byte[] hash(String algorithm, byte[] input) {
        try {
            return MessageDigest.getInstance(algorithm.toUpperCase(Locale.ROOT).replace("SHA2_", "SHA-"))
                    .digest(input);
        } catch (NoSuchAlgorithmException e) {
            throw Errors.unsupported("The hash algorithm " + algorithm);
        }
    }
}
