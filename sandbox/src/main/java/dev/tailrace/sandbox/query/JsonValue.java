package dev.tailrace.sandbox.query;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.types.Errors;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code JSON_VALUE} in lax mode, with paths of property names. */
final class JsonValue {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern STEP = Pattern.compile("\\.(?:([\\p{L}_][\\p{L}\\d_]*)|\"([^\"\\\\]*)\")");
    private static final Pattern PATH = Pattern.compile("(?:lax\\s+)?\\$(?:" + STEP.pattern() + ")*");
    static final int LONGEST = 4_000;

    private JsonValue() {}

    /** Null unless the path leads to a scalar that fits. */
    static @Nullable String of(String text, String path) {
        if (!PATH.matcher(path).matches()) {
            throw Errors.unsupported("The JSON path " + path);
        }
        try (JsonParser in = JSON.createParser(text)) {
            if (in.nextToken() == null || !in.currentToken().isStructStart()) {
                throw new IOException("Neither an object nor an array");
            }
            for (Matcher step = STEP.matcher(path); step.find(); ) {
                if (!enter(in, step.group(1) != null ? step.group(1) : step.group(2))) {
                    return null;
                }
            }
            boolean scalar = in.currentToken().isScalarValue() && in.currentToken() != JsonToken.VALUE_NULL;
            return scalar && in.getText().length() <= LONGEST ? in.getText() : null;
        } catch (IOException malformed) {
            throw new SqlError(13609, "JSON text is not properly formatted.");
        }
    }

    private static boolean enter(JsonParser in, String property) throws IOException {
        if (in.currentToken() != JsonToken.START_OBJECT) {
            return false;
        }
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            if (name.equals(property)) {
                return true;
            }
            in.skipChildren();
        }
        return false;
    }
}
