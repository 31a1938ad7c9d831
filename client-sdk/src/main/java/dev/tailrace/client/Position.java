package dev.tailrace.client;

/**
 * An exact point in a stream, from which any replica resumes.
 *
 * @param text an opaque, printable token: store it as it is
 */
public record Position(String text) {
    public Position {
        text = text.strip();
        if (text.isEmpty()) {
            throw new IllegalArgumentException("A position cannot be empty.");
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
