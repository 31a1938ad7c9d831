package dev.tailrace.service.simulation;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tailrace.testing.Observation;
import dev.tailrace.testing.Write;
import dev.tailrace.v1.Absent;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragment;
import dev.tailrace.v1.Operation;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Transaction;
import dev.tailrace.v1.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the messages of one call as the contract tells a client to. */
final class Decoder {
    /** A change or a snapshot's row, and the position that resumes after it. */
    record Positioned(Observation seen, String position) {}

    private final Map<Integer, TableSchema> schemas = new HashMap<>();
    private final Map<Integer, ByteString> fragments = new HashMap<>();

    /** Whether a table has changed its capture instance. */
    boolean switched;

    List<Positioned> read(SubscribeResponse message) {
        if (message.hasSchema()) {
            TableSchema schema = message.getSchema();
            switched |= schemas.values().stream()
                    .anyMatch(earlier -> earlier.getName().equals(schema.getName())
                            && !earlier.getCaptureInstance().equals(schema.getCaptureInstance()));
            schemas.put(schema.getId(), schema);
        } else if (message.hasFragment()) {
            Fragment piece = message.getFragment();
            fragments.merge(
                    piece.getId(), piece.getData(), (held, more) -> piece.getFirst() ? more : held.concat(more));
        }
        List<Positioned> changes = new ArrayList<>();
        for (Transaction transaction : message.getBatch().getTransactionsList()) {
            for (Change change : transaction.getChangesList()) {
                changes.add(new Positioned(
                        observe(transaction, change),
                        message.getBatch().getPositionPrefix()
                                + transaction.getPositionPart()
                                + change.getPositionPart()));
            }
        }
        if (!changes.isEmpty()) {
            fragments.clear();
        }
        return changes;
    }

    private Observation observe(Transaction transaction, Change change) {
        TableSchema schema = requireNonNull(schemas.get(change.getSchemaId()), "A change came before its schema");
        String table = UserTable.firstName(schema.getName());
        Map<String, Object> after = image(schema, change.getAfterList());
        if (change.getOperation() == Operation.OPERATION_READ) {
            return new Observation.Read(table, after);
        }
        Set<String> changed = change.getChangedList().stream()
                .map(index -> schema.getColumns(index).getName())
                .filter(name -> !name.startsWith(Design.ADDED))
                .collect(Collectors.toSet());
        Write.Kind kind = Write.Kind.valueOf(change.getOperation().name().replace("OPERATION_", ""));
        return new Observation.Changed(
                transaction.getLsn(),
                HexFormat.of().formatHex(change.getSequence().toByteArray()),
                new Write(table, kind, image(schema, change.getBeforeList()), after, changed));
    }

    private Map<String, Object> image(TableSchema schema, List<Value> values) {
        assertThat(values.size()).isIn(0, schema.getColumnsCount());
        Map<String, Object> image = new HashMap<>();
        for (int i = 0; i < values.size(); i++) {
            String name = schema.getColumns(i).getName();
            Value value = values.get(i);
            if (value.getAbsent() != Absent.ABSENT_OMITTED && !(value.hasAbsent() && name.startsWith(Design.ADDED))) {
                image.put(name, value(value));
            }
        }
        return image;
    }

    private Object value(Value value) {
        return switch (value.getKindCase()) {
            case ABSENT -> Write.Absent.valueOf(value.getAbsent().name().replace("ABSENT_", ""));
            case INTEGER -> value.getInteger();
            case TEXT -> value.getText();
            case FRAGMENTED -> {
                ByteString whole = fragments.get(value.getFragmented().getId());
                assertThat(whole).hasSize((int) value.getFragmented().getLength());
                yield whole.toString(UTF_16LE);
            }
            default -> throw new AssertionError("No column holds " + value);
        };
    }
}
