package dev.tailrace.service.capture;

import io.smallrye.mutiny.Uni;
import java.util.function.Function;

/** A database with Change Data Capture. Confined to one loop. */
public interface CaptureSource {
    /**
     * Runs the work on one connection, so that all it reads comes from one server. It fails with a {@link
     * TailraceException} that names the cause.
     */
    <T> Uni<T> read(Function<CaptureSession, Uni<T>> work);

    void close();
}
