package dev.tailrace.sandbox.tsql;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.tsql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;

/** Splits a batch into tokens, leaving out spaces and comments. */
final class Lexer {
    private static final Set<String> PAIRS = Set.of("<=", ">=", "<>", "!=", "::", "+=", "-=", "*=", "/=");

    private final String sql;
    private int at;

    private Lexer(String sql) {
        this.sql = sql;
    }

    static List<Token> split(String sql) {
        Lexer lexer = new Lexer(sql);
        List<Token> tokens = new ArrayList<>();
        while (lexer.skipBlanks()) {
            tokens.add(lexer.token());
        }
        tokens.add(new Token(Kind.END, "", "", sql.length(), sql.length()));
        return tokens;
    }

    private boolean skipBlanks() {
        while (true) {
            skip(Character::isWhitespace);
            if (sql.startsWith("--", at)) {
                skip(c -> c != '\n');
            } else if (sql.startsWith("/*", at)) {
                skipComment();
            } else {
                return at < sql.length();
            }
        }
    }

    private void skipComment() {
        int depth = 0;
        do {
            if (at >= sql.length()) {
                throw new SqlError(113, 15, "Missing end comment mark '*/'.");
            }
            int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private Token token() {
        int start = at;
        char c = peek(0);
        if (c == 'N' && peek(1) == '\'') {
            at++;
            return quoted(Kind.UNICODE, '\'', start);
        }
        if (c == '\'' || c == '"' || c == '[') {
            return quoted(c == '\'' ? Kind.STRING : Kind.QUOTED, c == '[' ? ']' : c, start);
        }
        if (c == '0' && (peek(1) == 'x' || peek(1) == 'X')) {
            at += 2;
            skip(d -> d < 0x80 && Character.digit(d, 16) >= 0);
            return new Token(Kind.BINARY, sql.substring(start + 2, at), "", start, at);
        }
        if (digit(c) || ((c == '.' || c == '$') && digit(peek(1)))) {
            return number(start);
        }
        Kind kind = c == '@' ? Kind.VARIABLE : Character.isLetter(c) || c == '_' || c == '#' ? Kind.WORD : Kind.SYMBOL;
        if (kind == Kind.SYMBOL) {
            at += PAIRS.contains("" + c + peek(1)) ? 2 : 1;
        } else {
            skip(d -> Character.isLetterOrDigit(d) || "_@#$".indexOf(d) >= 0);
        }
        String text = sql.substring(start, at);
        return new Token(kind, text, text.toLowerCase(Locale.ROOT), start, at);
    }

    private Token number(int start) {
        at += peek(0) == '$' ? 1 : 0;
        skip(Lexer::digit);
        if (peek(0) == '.') {
            at++;
            skip(Lexer::digit);
        }
        int sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
        if ((peek(0) == 'e' || peek(0) == 'E') && digit(peek(1 + sign))) {
            at += 1 + sign;
            skip(Lexer::digit);
        }
        return new Token(Kind.NUMBER, sql.substring(start, at), "", start, at);
    }

    private Token quoted(Kind kind, char closer, int start) {
        int first = ++at;
        do {
            at = sql.indexOf(closer, at) + 1;
            if (at == 0) {
                throw new SqlError(105, 15, "Unclosed quotation mark.");
            }
        } while (peek(0) == closer && ++at > 0);
        String text = sql.substring(first, at - 1).replace("" + closer + closer, "" + closer);
        if (kind == Kind.QUOTED && text.length() > 128) {
            throw new SqlError(103, 15, "An identifier is too long. Maximum length is 128.");
        }
        return new Token(kind, text, "", start, at);
    }

    private static boolean digit(int c) {
        return c >= '0' && c <= '9';
    }

    private char peek(int ahead) {
        return at + ahead < sql.length() ? sql.charAt(at + ahead) : 0;
    }

    private void skip(IntPredicate test) {
        while (at < sql.length() && test.test(sql.charAt(at))) {
            at++;
        }
    }
}
