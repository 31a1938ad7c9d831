package dev.tailrace.client.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCheckpointStoreTest extends CheckpointStoreContract {
    @TempDir
    Path directory;

    @Override
    CheckpointStore open() {
        return new FileCheckpointStore(directory.resolve("new/position"));
    }

    private Optional<Position> load(String content) throws IOException {
        return new FileCheckpointStore(Files.writeString(directory.resolve("position"), content)).load();
    }

    @Test
    void theFirstFormatIsReadWithEitherLineEnd() throws IOException {
        assertThat(load("tailrace-checkpoint 1\nt1.first\n")).contains(FIRST);
        assertThat(load("tailrace-checkpoint 1\r\nt1.first\r\n")).contains(FIRST);
    }

    @Test
    void anotherFormatIsRefusedAndNotTakenForAFirstRun() {
        assertThatThrownBy(() -> load("")).hasMessageContaining("is not a Tailrace checkpoint");
        assertThatThrownBy(() -> load("tailrace-checkpoint 2\nt1.first\n"))
                .hasMessageContaining("reads only 'tailrace-checkpoint 1'");
    }
}
