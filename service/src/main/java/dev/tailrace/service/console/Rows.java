package dev.tailrace.service.console;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.records.ValueText;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Fragment;
import dev.tailrace.v1.GetHistoryResponse;
import dev.tailrace.v1.GetRowAsOfResponse;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Transaction;
import dev.tailrace.v1.Value;
import io.vertx.core.json.JsonObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns the messages of one answer into what the page shows. Every value becomes text here, where it is still exact,
 * and a long one is cut. Not thread-safe.
 */
final class Rows {
    /** The page keeps no more than this, so of a larger batch only the newest are written. */
    private static final int KEPT_CHANGES = 200;

    /** A batch of wide rows grows a hundredfold with its columns' names, so its line is bounded too. */
    private static final int LINE_CHARACTERS = 256 * 1024;

    /** Of one value: 1,000 characters of text. */
    private static final int KEPT_BYTES = 2_000;

    private final Map<Integer, TableSchema> schemas = new HashMap<>();
    private final Map<Integer, ByteString> beginnings = new HashMap<>();

    Optional<JsonObject> ofTail(byte[] frame) {
        SubscribeResponse message;
        try {
            message = SubscribeResponse.parseFrom(frame);
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException(impossible);
        }
        if (message.hasSchema()) {
            schemas.put(message.getSchema().getId(), message.getSchema());
        } else if (message.hasFragment()) {
            keep(message.getFragment());
        }
        return Optional.of(message.getBatch())
                .filter(batch -> message.hasBatch())
                .map(batch -> changes(batch)
                        .put("position", batch.getPosition())
                        .put("caughtUp", batch.getCaughtUp())
                        .put("status", ProtoJson.of(batch.getStatus())));
    }

    Optional<JsonObject> ofHistory(GetHistoryResponse message) {
        if (message.hasSchema()) {
            schemas.put(message.getSchema().getId(), message.getSchema());
            return Optional.empty();
        }
        if (message.hasFragment()) {
            keep(message.getFragment());
            return Optional.empty();
        }
        return Optional.of(message.hasBatch() ? changes(message.getBatch()) : ProtoJson.of(message));
    }

    JsonObject ofRow(GetRowAsOfResponse row) {
        Change image = Change.newBuilder().addAllAfter(row.getValuesList()).build();
        return JsonObject.of(
                "state",
                row.getState().name(),
                "whyUnknown",
                row.getWhyUnknown(),
                "largeValueLimit",
                row.getCoverage().getLargeValueLimit(),
                "cells",
                cells(row.getSchema(), image));
    }

    /** Copies the beginning, so as not to hold the fragment that it is part of. */
    private void keep(Fragment fragment) {
        if (fragment.getFirst()) {
            beginnings.put(
                    fragment.getId(),
                    ByteString.copyFrom(beginning(fragment.getData()).toByteArray()));
        }
    }

    private JsonObject changes(Batch batch) {
        int count = batch.getTransactionsList().stream()
                .mapToInt(Transaction::getChangesCount)
                .sum();
        Deque<JsonObject> newest = new ArrayDeque<>();
        int room = LINE_CHARACTERS;
        for (Transaction transaction : Lists.reverse(batch.getTransactionsList())) {
            for (Change change : Lists.reverse(transaction.getChangesList())) {
                if (room > 0 && newest.size() < KEPT_CHANGES) {
                    newest.addFirst(change(transaction, change));
                    room -= newest.getFirst().encode().length();
                }
            }
        }
        if (count > 0) {
            beginnings.clear();
        }
        return JsonObject.of("count", count, "changes", List.copyOf(newest));
    }

    private JsonObject change(Transaction transaction, Change change) {
        TableSchema schema = requireNonNull(schemas.get(change.getSchemaId()));
        return new JsonObject()
                .put("operation", change.getOperation().name())
                .put("table", schema.getQualifiedName())
                .put("lsn", transaction.getLsn())
                .put("time", Messages.instant(transaction.getCommitTime()).toString())
                .put("cells", cells(schema, change));
    }

    /** A value that an update left alone is written once. */
    private List<JsonObject> cells(TableSchema schema, Change change) {
        List<JsonObject> cells = new ArrayList<>();
        for (int i = 0; i < Math.max(change.getBeforeCount(), change.getAfterCount()); i++) {
            JsonObject cell = JsonObject.of("name", schema.getColumns(i).getName());
            boolean changed = change.getChangedList().contains(i);
            if (schema.getKeyList().contains(i)) {
                cell.put("key", true);
            }
            if (changed) {
                cell.put("changed", true);
            }
            if (change.getBeforeCount() > 0 && (changed || change.getAfterCount() == 0)) {
                cell.put("before", value(change.getBefore(i)));
            }
            if (change.getAfterCount() > 0) {
                cell.put("after", value(change.getAfter(i)));
            }
            cells.add(cell);
        }
        return cells;
    }

    private JsonObject value(Value value) {
        return switch (value.getKindCase()) {
            case ABSENT -> JsonObject.of("absent", value.getAbsent().name());
            case VARIANT -> value(value.getVariant().getValue());
            case TEXT -> text(value.getText(), 2L * value.getText().length());
            case UTF16 ->
                binary(value.getUtf16(), 0).put("bytes", value.getUtf16().size());
            case BINARY -> binary(value.getBinary(), value.getBinary().size());
            case FRAGMENTED -> {
                ByteString data = beginnings.getOrDefault(value.getFragmented().getId(), ByteString.EMPTY);
                long bytes = value.getFragmented().getLength();
                yield value.getFragmented().getText() ? text(data.toString(UTF_16LE), bytes) : binary(data, bytes);
            }
            default -> JsonObject.of("text", ValueText.of(value));
        };
    }

    /** The size is that of the whole value in UTF-16. */
    private static JsonObject text(String text, long bytes) {
        int end = Math.min(text.length(), KEPT_BYTES / 2);
        if (end > 0 && end < text.length() && Character.isHighSurrogate(text.charAt(end - 1))) {
            end--;
        }
        JsonObject shown = JsonObject.of("text", text.substring(0, end));
        return 2L * end < bytes ? shown.put("characters", bytes / 2) : shown;
    }

    private static JsonObject binary(ByteString data, long bytes) {
        ByteString kept = beginning(data);
        JsonObject shown = JsonObject.of(
                "text", ValueText.of(Value.newBuilder().setBinary(kept).build()));
        return kept.size() < bytes ? shown.put("bytes", bytes) : shown;
    }

    private static ByteString beginning(ByteString data) {
        return data.substring(0, Math.min(data.size(), KEPT_BYTES));
    }
}
