package dev.tailrace.client.admin;

import java.util.List;

/**
 * Sets up and diagnoses Change Data Capture in one source. Each call blocks, and throws {@link
 * dev.tailrace.client.TailraceException}.
 *
 * <pre>{@code
 * client.admin("shop").apply(SetupChange.enable(TableSetup.of("dbo.Boat")));
 * }</pre>
 */
public interface Admin {
    /** Returns the steps that the change would take now. It needs no admin login, and changes nothing. */
    Plan plan(SetupChange change);

    /** Makes a change that destroys nothing, and returns the steps that it took. Any other is refused. */
    Plan apply(SetupChange change);

    /**
     * Makes a change, accepting the losses that its plan states. It is refused if they are no longer those.
     *
     * @param force also retire an instance that is still needed
     */
    Plan apply(SetupChange change, Plan confirmed, boolean force);

    CaptureState describe();

    List<Finding> diagnose();
}
