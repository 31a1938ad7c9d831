package dev.tailrace.service.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import dev.tailrace.v1.Variant;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A row's image as a JSON object by column name, which {@code JSON_VALUE} can query and from which each value comes back
 * exactly. An omitted column is left out. What JSON has no word for is an object: docs/archive.md lists the forms.
 */
public final class ImageJson {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Value OMITTED = Messages.absent(Absent.ABSENT_OMITTED);

    private ImageJson() {}

    /** Writes any number of texts with one generator. Columns are indexes into the schema. Not thread-safe. */
    public static final class Writer {
        private final TableSchema schema;
        private final StringWriter text = new StringWriter();
        private final JsonGenerator out;

        private interface Writing {
            void run() throws IOException;
        }

        public Writer(TableSchema schema) {
            this.schema = schema;
            try {
                out = JSON.createGenerator(text).setRootValueSeparator(null);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }

        public String image(List<Value> image, List<Integer> columns) {
            return text(() -> {
                out.writeStartObject();
                for (int column : columns) {
                    if (image.get(column).getAbsent() != Absent.ABSENT_OMITTED) {
                        out.writeFieldName(schema.getColumns(column).getName());
                        write(out, image.get(column));
                    }
                }
                out.writeEndObject();
            });
        }

        public String names(List<Integer> columns) {
            return text(() -> {
                out.writeStartArray();
                for (int column : columns) {
                    out.writeString(schema.getColumns(column).getName());
                }
                out.writeEndArray();
            });
        }

        private String text(Writing writing) {
            text.getBuffer().setLength(0);
            try {
                writing.run();
                out.flush();
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            return text.toString();
        }
    }

    private static void write(JsonGenerator out, Value value) throws IOException {
        switch (value.getKindCase()) {
            case BOOLEAN -> out.writeBoolean(value.getBoolean());
            case INTEGER, REAL, DOUBLE -> out.writeNumber(ValueText.of(value));
            case ABSENT ->
                out.writeRawValue(value.getAbsent() == Absent.ABSENT_NULL ? "null" : "{\"unavailable\":true}");
            case UTF16 -> out.writeRawValue("{\"utf16\":\"" + ValueText.of(value) + "\"}");
            case FRAGMENTED -> {
                Fragmented large = value.getFragmented();
                out.writeStartObject();
                out.writeNumberField("value_id", large.getId());
                out.writeNumberField("bytes", large.getLength());
                out.writeBooleanField("text", large.getText());
                out.writeEndObject();
            }
            case VARIANT -> {
                Variant variant = value.getVariant();
                out.writeStartObject();
                out.writeStringField("type", variant.getType());
                out.writeNumberField("precision", variant.getPrecision());
                out.writeNumberField("scale", variant.getScale());
                out.writeFieldName("value");
                write(out, variant.getValue());
                out.writeEndObject();
            }
            default -> out.writeString(ValueText.of(value));
        }
    }

    public static List<Value> read(TableSchema schema, String json) {
        List<Value> image = new ArrayList<>();
        try (JsonParser in = JSON.createParser(json)) {
            in.nextToken();
            String next = in.nextFieldName();
            for (dev.tailrace.v1.Column column : schema.getColumnsList()) {
                boolean present = column.getName().equals(next);
                image.add(present ? read(in, column.getType()) : OMITTED);
                next = present ? in.nextFieldName() : next;
            }
            if (next != null) {
                throw new IOException("An image has a column that its schema lacks");
            }
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
        return image;
    }

    public static List<Integer> readNames(TableSchema schema, String json) {
        List<String> names = schema.getColumnsList().stream()
                .map(dev.tailrace.v1.Column::getName)
                .toList();
        List<Integer> columns = new ArrayList<>();
        try (JsonParser in = JSON.createParser(json)) {
            in.nextToken();
            while (in.nextToken() == JsonToken.VALUE_STRING) {
                columns.add(names.indexOf(in.getText()));
            }
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
        return columns;
    }

    private static Value read(JsonParser in, String type) throws IOException {
        JsonToken token = in.nextToken();
        if (token != JsonToken.START_OBJECT) {
            return token == JsonToken.VALUE_NULL
                    ? Messages.absent(Absent.ABSENT_NULL)
                    : ValueText.parse(type, in.getText());
        }
        Value.Builder value = Value.newBuilder();
        for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
            switch (field) {
                case "utf16" -> value.setUtf16(ValueText.bytes(in.nextTextValue()));
                case "value_id" -> value.getFragmentedBuilder().setId(in.nextIntValue(0));
                case "bytes" -> value.getFragmentedBuilder().setLength(in.nextLongValue(0));
                case "text" -> value.getFragmentedBuilder().setText(in.nextBooleanValue());
                case "type" -> value.getVariantBuilder().setType(in.nextTextValue());
                case "precision" -> value.getVariantBuilder().setPrecision(in.nextIntValue(0));
                case "scale" -> value.getVariantBuilder().setScale(in.nextIntValue(0));
                case "value" ->
                    value.getVariantBuilder()
                            .setValue(read(in, value.getVariant().getType()));
                default -> {
                    in.nextToken();
                    value.setAbsent(Absent.ABSENT_UNAVAILABLE);
                }
            }
        }
        return value.build();
    }
}
