package dev.tailrace.service.encoding;

import com.google.protobuf.ByteString;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.v1.Transaction;

/**
 * What the changes of one transaction share on the wire.
 *
 * @param fields the encoded fields of a {@code Transaction}, all but its changes
 */
public record Envelope(Lsn lsn, long anchor, ByteString fields) {
    public static Envelope of(Commit commit) {
        return sealed(
                commit.lsn(),
                commit.anchor(),
                Transaction.newBuilder()
                        .setId(commit.id())
                        .setBeginTime(Messages.timestamp(commit.began()))
                        .setCommitTime(Messages.timestamp(commit.committed())));
    }

    /** For the rows that a snapshot reads while the stream rests at the cursor. */
    public static Envelope ofReads(Cursor cursor) {
        return sealed(cursor.lsn(), cursor.anchor(), Transaction.newBuilder());
    }

    private static Envelope sealed(Lsn lsn, long anchor, Transaction.Builder fields) {
        fields.setLsn(lsn.toString()).setPositionPart(PositionFormat.transactionPart(lsn, anchor));
        return new Envelope(lsn, anchor, fields.build().toByteString());
    }

    public Cursor after() {
        return new Cursor(Coordinate.after(lsn), anchor);
    }
}
