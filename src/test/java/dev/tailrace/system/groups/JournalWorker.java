package dev.tailrace.system.groups;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.client.TailraceClient;
import java.io.FileOutputStream;
import java.util.Arrays;
import java.util.UUID;

/**
 * A worker process. For each change it appends "lease key version" to a file that all workers share, in one write, so
 * the file has the order in which the work was done.
 */
final class JournalWorker {
    private JournalWorker() {}

    /** The arguments are the subscription, the file and the endpoints. */
    public static void main(String[] args) throws Exception {
        // Each lease has a thread of its own.
        ThreadLocal<String> lease =
                ThreadLocal.withInitial(() -> ProcessHandle.current().pid() + "/" + UUID.randomUUID());
        try (var journal = new FileOutputStream(args[1], true);
                TailraceClient client = TailraceClient.create(Arrays.copyOfRange(args, 2, args.length))) {
            client.worker(args[0])
                    .onChange(change -> journal.write("%s %s %s\n"
                            .formatted(lease.get(), change.key(), change.row().getInt("v"))
                            .getBytes(UTF_8)))
                    .await();
        }
    }
}
