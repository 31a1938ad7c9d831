package dev.tailrace.service.grpc;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A request as the access log shows it: without the fields that can hold row values or grant something. */
public final class RequestSummary {
    private static final Set<String> WITHHELD = Set.of("position", "predicate", "key", "token", "held");

    private RequestSummary() {}

    public static String of(Message message) {
        return message.getAllFields().entrySet().stream()
                .map(field -> field.getKey().getName() + "=" + show(field.getKey(), field.getValue()))
                .collect(Collectors.joining(" "));
    }

    private static String show(FieldDescriptor field, Object value) {
        if (WITHHELD.contains(field.getName())) {
            return "...";
        }
        if (value instanceof List<?> list) {
            return list.stream().map(each -> show(field, each)).collect(Collectors.joining(",", "[", "]"));
        }
        return value instanceof Message inner ? "{" + of(inner) + "}" : value.toString();
    }
}
