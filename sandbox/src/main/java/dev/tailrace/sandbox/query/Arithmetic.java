package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Numbers;
import dev.tailrace.sandbox.types.TypeFacts;
import dev.tailrace.sandbox.types.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;

/** The operators on values. */
final class Arithmetic {
    private Arithmetic() {}

    static Value of(String operator, Value left, Value right) {
        SqlType common = Value.commonType(List.of(left, right));
        char sign = operator.charAt(0);
        if (sign == '+' && common.length() != 0) {
            return join(left, right, common);
        }
        boolean bitwise = "&|^".contains(operator);
        return switch (Types.family(common)) {
            case INTEGER -> {
                if (common.kind() == Kind.BIT && !bitwise) {
                    throw invalid(common, operator);
                }
                yield apply(common, left.cast(Types.BIGINT), right.cast(Types.BIGINT), (a, b) -> {
                    try {
                        return Numbers.fit(integers(sign, (Long) a, (Long) b), common);
                    } catch (ArithmeticException e) {
                        throw Errors.overflow(common);
                    }
                });
            }
            case EXACT, APPROXIMATE -> {
                if (bitwise) {
                    throw invalid(common, operator);
                }
                Value a = numeric(left, common);
                Value b = numeric(right, common);
                SqlType type = common.precision() == 0 ? common : decimalType(sign, a.type(), b.type(), common.kind());
                if (Types.family(type) == Types.Family.APPROXIMATE) {
                    yield apply(type, a, b, (x, y) -> Numbers.fit(approximate(sign, (Number) x, (Number) y), type));
                }
                int scale = TypeFacts.scale(type);
                yield apply(type, a, b, (x, y) -> Numbers.fit(exact(sign, (Number) x, (Number) y, scale), type));
            }
            default -> throw invalid(common, operator);
        };
    }

    private static Value numeric(Value value, SqlType common) {
        return Types.number(value.type()) && value.type().kind() != Kind.BIT ? value : value.cast(common);
    }

    private static Value apply(SqlType type, Value left, Value right, BinaryOperator<Object> operation) {
        return new Value(type, frame -> {
            Object a = left.get(frame);
            Object b = right.get(frame);
            return a == null || b == null ? null : operation.apply(a, b);
        });
    }

    private static Value join(Value left, Value right, SqlType common) {
        boolean large = Types.large(common);
        int length = Math.min(
                Types.longest(common), left.type().length() + right.type().length());
        SqlType type = Types.collated(Types.fitting(Types.varying(common), large ? -1 : length), common.collation());
        SqlType whole = Types.collated(Types.fitting(type.kind(), -1), common.collation());
        return apply(whole, left.cast(whole), right.cast(whole), (a, b) -> {
                    if (a instanceof byte[] first && b instanceof byte[] second) {
                        byte[] both = Arrays.copyOf(first, first.length + second.length);
                        System.arraycopy(second, 0, both, first.length, second.length);
                        return both;
                    }
                    return (String) a + b;
                })
                .cast(type);
    }

    private static long integers(char sign, long a, long b) {
        return switch (sign) {
            case '+' -> Math.addExact(a, b);
            case '-' -> Math.subtractExact(a, b);
            case '*' -> Math.multiplyExact(a, b);
            case '&' -> a & b;
            case '|' -> a | b;
            case '^' -> a ^ b;
            default -> {
                requireDivisor(b != 0);
                yield sign == '/' ? a / b : a % b;
            }
        };
    }

    private static double approximate(char sign, Number left, Number right) {
        double a = left.doubleValue();
        double b = right.doubleValue();
        double result = switch (sign) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            default -> {
                requireDivisor(b != 0);
                yield sign == '/' ? a / b : a % b;
            }
        };
        // A negative zero would not compare equal to zero.
        return result == 0 ? 0 : result;
    }

    private static BigDecimal exact(char sign, Number left, Number right, int scale) {
        BigDecimal a = Numbers.exact(left);
        BigDecimal b = Numbers.exact(right);
        return switch (sign) {
            case '+' -> a.add(b);
            case '-' -> a.subtract(b);
            case '*' -> a.multiply(b);
            default -> {
                requireDivisor(b.signum() != 0);
                yield sign == '/' ? a.divide(b, scale, RoundingMode.DOWN) : a.remainder(b);
            }
        };
    }

    private static SqlType decimalType(char sign, SqlType a, SqlType b, Kind kind) {
        int s1 = TypeFacts.scale(a);
        int s2 = TypeFacts.scale(b);
        int w1 = TypeFacts.precision(a) - s1;
        int w2 = TypeFacts.precision(b) - s2;
        int scale = sign == '*' ? s1 + s2 : sign == '/' ? Math.max(6, s1 + w2 + s2 + 1) : Math.max(s1, s2);
        int whole = sign == '*' ? w1 + w2 + 1 : sign == '/' ? w1 + s2 : Math.max(w1, w2) + 1;
        int room = sign == '*' || sign == '/' ? Math.max(6, 38 - whole) : 39 - whole;
        return Types.numeric(kind, Math.min(38, whole + scale), Math.min(scale, room));
    }

    private static void requireDivisor(boolean valid) {
        if (!valid) {
            throw new SqlError(8134, "Divide by zero error encountered.");
        }
    }

    private static SqlError invalid(SqlType type, String operator) {
        return new SqlError(
                8117,
                "Operand data type " + Types.name(type.kind()) + " is invalid for the " + operator + " operator.");
    }
}
