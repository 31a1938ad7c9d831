package dev.tailrace.service.encoding;

import static com.google.protobuf.CodedOutputStream.computeBytesSize;
import static com.google.protobuf.CodedOutputStream.computeUInt32SizeNoTag;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Assembles a {@code SubscribeResponse} that holds a batch, by copying changes that are already encoded. */
public final class BatchFrame {
    private BatchFrame() {}

    /** The first argument has all of the batch but its transactions. */
    public static byte[] of(Batch rest, List<EncodedChange> changes) {
        // For the first change of each transaction, that transaction's size; otherwise 0.
        int[] sizes = new int[changes.size()];
        int first = 0;
        for (int i = 0; i < sizes.length; i++) {
            EncodedChange change = changes.get(i);
            if (i == 0
                    || !change.envelope()
                            .lsn()
                            .equals(changes.get(first).envelope().lsn())) {
                first = i;
                sizes[i] = change.envelope().fields().size();
            }
            sizes[first] += computeBytesSize(Transaction.CHANGES_FIELD_NUMBER, change.bytes());
        }
        int size = rest.getSerializedSize();
        for (int transaction : sizes) {
            size += transaction == 0 ? 0 : delimited(transaction);
        }

        byte[] frame = new byte[delimited(size)];
        CodedOutputStream out = CodedOutputStream.newInstance(frame);
        try {
            open(out, SubscribeResponse.BATCH_FIELD_NUMBER, size);
            rest.writeTo(out);
            for (int i = 0; i < sizes.length; i++) {
                if (sizes[i] != 0) {
                    open(out, Batch.TRANSACTIONS_FIELD_NUMBER, sizes[i]);
                    out.writeRawBytes(changes.get(i).envelope().fields());
                }
                out.writeBytes(Transaction.CHANGES_FIELD_NUMBER, changes.get(i).bytes());
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        out.checkNoSpaceLeft();
        return frame;
    }

    /** Tallies changes for a batch. The first always fits, and one that needs fragments travels alone. */
    public static final class Filling {
        private final List<EncodedChange> changes = new ArrayList<>();
        private long room;

        public Filling(int bytes) {
            room = bytes;
        }

        public boolean add(EncodedChange change) {
            boolean opens =
                    changes.isEmpty() || !last().at().lsn().equals(change.at().lsn());
            int size = change.bytes().size()
                    + 4
                    + (opens ? change.envelope().fields().size() + 4 : 0);
            if (!changes.isEmpty() && (size > room || !change.slots().isEmpty())) {
                return false;
            }
            room = change.slots().isEmpty() ? room - size : 0;
            return changes.add(change);
        }

        public List<EncodedChange> changes() {
            return changes;
        }

        public EncodedChange last() {
            return changes.getLast();
        }
    }

    private static int delimited(int size) {
        return 1 + computeUInt32SizeNoTag(size) + size;
    }

    private static void open(CodedOutputStream out, int field, int size) throws IOException {
        out.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt32NoTag(size);
    }
}
