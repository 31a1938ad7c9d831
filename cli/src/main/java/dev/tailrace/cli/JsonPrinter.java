package dev.tailrace.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tailrace.client.Change;
import dev.tailrace.client.Column;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Handler;
import dev.tailrace.client.PastChange;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Row;
import dev.tailrace.client.TableSchema;
import dev.tailrace.client.Update;
import dev.tailrace.client.ValueType;
import dev.tailrace.client.Variant;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON lines. */
final class JsonPrinter implements ChangePrinter {
    private final JsonGenerator json;
    private final Map<String, Layout> layouts = new HashMap<>();
    private @Nullable Instant lastCommit;
    private String lastCommitText = "";

    /** What is looked up once for a schema, and not for each value. */
    private record Layout(TableSchema schema, List<String> names, List<ValueType> types) {
        Layout(TableSchema schema) {
            this(
                    schema,
                    schema.columns().stream().map(Column::name).toList(),
                    schema.columns().stream().map(Column::valueType).toList());
        }
    }

    JsonPrinter(OutputStream out) throws IOException {
        json = new JsonFactoryBuilder()
                .characterEscapes(new TerminalEscapes())
                .rootValueSeparator("")
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                .build()
                .createGenerator(new BufferedOutputStream(out, BUFFER_BYTES));
    }

    @Override
    public void print(Change change) throws IOException {
        json.writeStartObject();
        heading(change, change.position().text());
        finish(change);
    }

    void print(PastChange past) throws IOException {
        json.writeStartObject();
        heading(past.change(), null);
        if (past.changedBy().isPresent()) {
            json.writeStringField("changed_by", past.changedBy().get());
        }
        finish(past.change());
    }

    /** Writes a line of other fields. */
    void printObject(Handler<JsonGenerator> fields) throws Exception {
        json.writeStartObject();
        fields.handle(json);
        json.writeEndObject();
        json.writeRaw('\n');
    }

    /** Adds a row to the line that {@link #printObject} is writing. */
    void addRow(Row row) throws IOException {
        Layout layout = layoutOf(row.schema());
        image("row", row, layout);
        unavailable(row, row, layout);
    }

    private void finish(Change change) throws IOException {
        Layout layout = layoutOf(change.schema());
        Row before = change instanceof Update update ? update.before() : change.row();
        key(change.row(), layout);
        if (change instanceof Update || change instanceof Delete) {
            image("before", before, layout);
        }
        if (!(change instanceof Delete)) {
            image("after", change.row(), layout);
        }
        if (change instanceof Update update) {
            names("changed", update.changed());
        }
        unavailable(before, change.row(), layout);
        json.writeEndObject();
        json.writeRaw('\n');
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }

    @SuppressWarnings("ReferenceEquality") // The rows of one schema share its instance.
    private Layout layoutOf(TableSchema schema) {
        Layout layout = layouts.get(schema.qualifiedName());
        if (layout == null || layout.schema != schema) {
            layout = new Layout(schema);
            layouts.put(schema.qualifiedName(), layout);
        }
        return layout;
    }

    private void heading(Change change, @Nullable String position) throws IOException {
        json.writeStringField("op", ChangePrinter.nameOf(change.operation()));
        json.writeStringField("table", change.table());
        json.writeStringField("lsn", change.transaction().lsn().text());
        if (position != null) {
            json.writeStringField("position", position);
        }
        Instant commit = change.transaction().commitTime();
        if (commit != null) {
            if (!commit.equals(lastCommit)) {
                lastCommit = commit;
                lastCommitText = COMMIT_TIME.format(commit);
            }
            json.writeStringField("commit_time", lastCommitText);
        }
    }

    private void key(Row row, Layout layout) throws IOException {
        if (!layout.schema.key().isEmpty()) {
            json.writeObjectFieldStart("key");
            for (int column : layout.schema.key()) {
                field(row, column, layout);
            }
            json.writeEndObject();
        }
    }

    private void image(String name, Row row, Layout layout) throws IOException {
        int first = 0;
        while (first < layout.names.size() && row.presence(first) == Presence.OMITTED) {
            first++;
        }
        if (first < layout.names.size()) {
            json.writeObjectFieldStart(name);
            for (int column = first; column < layout.names.size(); column++) {
                field(row, column, layout);
            }
            json.writeEndObject();
        }
    }

    private void field(Row row, int column, Layout layout) throws IOException {
        Presence presence = row.presence(column);
        if (presence == Presence.NULL) {
            json.writeNullField(layout.names.get(column));
        } else if (presence == Presence.VALUE) {
            json.writeFieldName(layout.names.get(column));
            ValueType type = layout.types.get(column);
            switch (type == ValueType.VARIANT
                    ? ValueType.of(
                            requireNonNull(row.get(column, Variant.class)).type())
                    : type) {
                case BOOLEAN -> json.writeBoolean(row.getBoolean(column));
                case INTEGER -> json.writeNumber(row.getLong(column));
                case REAL -> json.writeNumber((float) row.getDouble(column));
                case DOUBLE -> json.writeNumber(row.getDouble(column));
                default -> json.writeString(row.format(column));
            }
        }
    }

    private void unavailable(Row before, Row after, Layout layout) throws IOException {
        List<String> names = new ArrayList<>();
        for (int column = 0; column < layout.names.size(); column++) {
            if (before.presence(column) == Presence.UNAVAILABLE || after.presence(column) == Presence.UNAVAILABLE) {
                names.add(layout.names.get(column));
            }
        }
        if (!names.isEmpty()) {
            names("unavailable", names);
        }
    }

    void names(String field, List<String> names) throws IOException {
        json.writeArrayFieldStart(field);
        for (String name : names) {
            json.writeString(name);
        }
        json.writeEndArray();
    }

    /** JSON allows some characters that a terminal would obey. */
    private static final class TerminalEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1L;
        private static final int DELETE = 0x7F;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[DELETE] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int unit) {
            return Printable.isUnsafe(unit) ? new SerializedString(Printable.escape(unit)) : null;
        }
    }
}
