package dev.tailrace.service.segment;

/**
 * The database no longer has the commit that a cursor rests on. Cleanup, a restore or a lagging server may be the cause,
 * and checking the subscriber's position tells which.
 */
public final class AnchorLost extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public AnchorLost() {
        super("The source no longer has what the subscription was reading");
    }
}
