package dev.tailrace.client.internal.decode;

import static dev.tailrace.v1.Change.AFTER_FIELD_NUMBER;
import static dev.tailrace.v1.Change.BEFORE_FIELD_NUMBER;
import static dev.tailrace.v1.Change.CHANGED_FIELD_NUMBER;
import static dev.tailrace.v1.Change.OPERATION_FIELD_NUMBER;
import static dev.tailrace.v1.Change.POSITION_PART_FIELD_NUMBER;
import static dev.tailrace.v1.Change.SCHEMA_ID_FIELD_NUMBER;
import static dev.tailrace.v1.Change.SEQUENCE_FIELD_NUMBER;
import static dev.tailrace.v1.Operation.OPERATION_DELETE_VALUE;
import static dev.tailrace.v1.Operation.OPERATION_INSERT_VALUE;
import static dev.tailrace.v1.Operation.OPERATION_READ_VALUE;
import static dev.tailrace.v1.Operation.OPERATION_UPDATE_VALUE;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import dev.tailrace.client.Change;
import dev.tailrace.client.Column;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Insert;
import dev.tailrace.client.Origin;
import dev.tailrace.client.Read;
import dev.tailrace.client.Row;
import dev.tailrace.client.TableSchema;
import dev.tailrace.client.Update;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the Change messages of one call, whatever the order of their fields. */
final class ChangeReader {
    private final Map<Integer, Shape> shapes = new HashMap<>();
    private final Fragments fragments;
    private final List<String> changed = new ArrayList<>();

    ChangeReader(Fragments fragments) {
        this.fragments = fragments;
    }

    void define(int id, TableSchema schema) {
        shapes.put(id, new Shape(schema));
    }

    Change read(byte[] data, WireOrigin.Shared shared) throws InvalidProtocolBufferException {
        Shape shape = shapeOf(new Wire(data, 0));
        List<Column> columns = shape.schema().columns();
        long resolvedBefore = fragments.resolvedBytes();
        Cells before = null;
        Cells after = null;
        int operation = 0;
        int sequenceAt = WireOrigin.MISSING;
        int partAt = WireOrigin.MISSING;
        changed.clear();
        for (Wire in = new Wire(data, 0); in.hasMore(); ) {
            int tag = in.tag();
            switch (Wire.field(tag)) {
                case OPERATION_FIELD_NUMBER -> operation = (int) in.varint();
                case BEFORE_FIELD_NUMBER -> before = add(before == null ? new Cells(data, columns.size()) : before, in);
                case AFTER_FIELD_NUMBER -> after = add(after == null ? new Cells(data, columns.size()) : after, in);
                case CHANGED_FIELD_NUMBER -> readChanged(tag, in, columns);
                default -> {
                    sequenceAt = Wire.field(tag) == SEQUENCE_FIELD_NUMBER ? in.offset() : sequenceAt;
                    partAt = Wire.field(tag) == POSITION_PART_FIELD_NUMBER ? in.offset() : partAt;
                    in.skip(tag);
                }
            }
        }
        Origin origin = new WireOrigin(shared, data, sequenceAt, partAt, fragments.resolvedBytes() - resolvedBefore);
        return switch (operation) {
            case OPERATION_INSERT_VALUE -> new Insert(row(shape, after), origin);
            case OPERATION_UPDATE_VALUE ->
                new Update(row(shape, before), row(shape, after), List.copyOf(changed), origin);
            case OPERATION_DELETE_VALUE -> new Delete(row(shape, before), origin);
            case OPERATION_READ_VALUE -> new Read(row(shape, after), origin);
            default -> throw new IllegalArgumentException("operation " + operation + " is unknown");
        };
    }

    private Shape shapeOf(Wire in) {
        int id = 0;
        while (in.hasMore() && id == 0) {
            int tag = in.tag();
            if (Wire.field(tag) == SCHEMA_ID_FIELD_NUMBER) {
                id = (int) in.varint();
            } else {
                in.skip(tag);
            }
        }
        Shape shape = shapes.get(id);
        if (shape == null) {
            throw new IllegalArgumentException("schema " + id + " was never sent");
        }
        return shape;
    }

    private Cells add(Cells image, Wire in) throws InvalidProtocolBufferException {
        image.add(in.message(), fragments);
        return image;
    }

    private void readChanged(int tag, Wire in, List<Column> columns) {
        if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_VARINT) {
            changed.add(columns.get((int) in.varint()).name());
            return;
        }
        for (Wire packed = in.message(); packed.hasMore(); ) {
            changed.add(columns.get((int) packed.varint()).name());
        }
    }

    private static Row row(Shape shape, @Nullable Cells image) {
        return new WireRow(
                shape,
                image != null ? image : Cells.omitted(shape.schema().columns().size()));
    }
}
