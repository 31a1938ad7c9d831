package dev.tailrace.sandbox.tsql;

/**
 * A piece of a batch.
 *
 * @param text with quotes and escapes taken off
 * @param key the lower-case text of a bare word, a variable or a symbol; otherwise empty
 */
public record Token(Kind kind, String text, String key, int start, int end) {
    public enum Kind {
        WORD,
        QUOTED,
        VARIABLE,
        STRING,
        UNICODE,
        NUMBER,
        BINARY,
        SYMBOL,
        END
    }
}
