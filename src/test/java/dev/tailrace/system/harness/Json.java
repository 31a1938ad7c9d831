package dev.tailrace.system.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads what the programs print. */
public final class Json {
    private static final ObjectReader READER = new ObjectMapper().readerFor(JsonNode.class);

    private Json() {}

    /** Each JSON value of the text. */
    public static List<JsonNode> lines(String text) {
        try (MappingIterator<JsonNode> values = READER.readValues(text)) {
            return values.readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
