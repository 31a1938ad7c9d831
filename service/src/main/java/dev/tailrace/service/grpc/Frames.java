package dev.tailrace.service.grpc;

import io.grpc.Drainable;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Sends messages that are already encoded. */
final class Frames implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] frame) {
        return new Frame(frame);
    }

    @Override
    public byte[] parse(InputStream stream) {
        throw new UnsupportedOperationException("The service only sends these");
    }

    private static final class Frame extends ByteArrayInputStream implements KnownLength, Drainable {
        Frame(byte[] bytes) {
            super(bytes);
        }

        @Override
        public int drainTo(OutputStream target) throws IOException {
            int length = available();
            target.write(buf, pos, length);
            pos = count;
            return length;
        }
    }
}
