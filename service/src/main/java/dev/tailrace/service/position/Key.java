package dev.tailrace.service.position;

import com.google.protobuf.ByteString;
import java.util.List;

/** A row's key: for each column, the bytes from which the statement that seeks it rebuilds the value. */
public record Key(List<ByteString> parts) {
    /** Ahead of every row. */
    public static final Key START = new Key(List.of());
}
