package dev.tailrace.client.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.Position;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a position in a text file of two lines: the format's version, and the position. The file is replaced atomically,
 * so a crash leaves the old position or the new one. Give each subscription a file of its own.
 */
public final class FileCheckpointStore implements CheckpointStore {
    private static final String HEADER = "tailrace-checkpoint 1";
    private static final Pattern CONTENT =
            Pattern.compile("(?<header>tailrace-checkpoint \\d+)\\s+(?<position>\\S+)\\s*");
    private static final int MAX_BYTES = 1 << 20;

    private final Path file;

    public FileCheckpointStore(Path file) {
        this.file = file.toAbsolutePath();
    }

    /** Fails on a file that is not a checkpoint, which is therefore never overwritten or taken for a first run. */
    @Override
    public Optional<Position> load() throws IOException {
        Matcher content;
        try (InputStream in = Files.newInputStream(file)) {
            content = CONTENT.matcher(new String(in.readNBytes(MAX_BYTES), UTF_8));
        } catch (NoSuchFileException firstRun) {
            Files.createDirectories(file.getParent());
            return Optional.empty();
        }
        if (!content.matches()) {
            throw new IOException(
                    file + " is not a Tailrace checkpoint. Name another file, or delete it to begin at the start.");
        }
        if (!content.group("header").equals(HEADER)) {
            throw new IOException(
                    "%s is a '%s', and this version reads only '%s'.".formatted(file, content.group("header"), HEADER));
        }
        return Optional.of(new Position(content.group("position")));
    }

    @Override
    public void save(Position position) throws IOException {
        Path next = file.resolveSibling(file.getFileName() + ".tmp");
        try (FileOutputStream out = new FileOutputStream(next.toFile())) {
            out.write((HEADER + "\n" + position + "\n").getBytes(UTF_8));
            out.getFD().sync();
        }
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
