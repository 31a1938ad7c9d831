package dev.tailrace.service.view;

import java.math.BigDecimal;

/** An exact number in a predicate. Unlike a {@code BigDecimal}, it equals the same number at another scale. */
record Decimal(BigDecimal number) {
    private static final int MAX_DIGITS = 100;

    Decimal {
        if (number.precision() > MAX_DIGITS || Math.abs((long) number.scale()) > MAX_DIGITS) {
            throw new ArithmeticException("A decimal has at most " + MAX_DIGITS + " digits");
        }
        number = number.stripTrailingZeros();
    }

    /** Takes a decimal, an integer, or a double as it is written. */
    static Decimal of(Object value) {
        return value instanceof Decimal exact ? exact : new Decimal(new BigDecimal(value.toString()));
    }
}
