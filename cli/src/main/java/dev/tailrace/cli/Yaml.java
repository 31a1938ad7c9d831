package dev.tailrace.cli;

import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A place in a YAML file. Scalars stay text, so that a column named {@code No} or {@code 007} keeps its name. */
record Yaml(String file, Node node) {
    static Yaml read(String file, InputStream in) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try {
            Node root = new org.yaml.snakeyaml.Yaml(options).compose(new UnicodeReader(in));
            if (root == null) {
                throw new IllegalArgumentException(file + " is empty.");
            }
            return new Yaml(file, root);
        } catch (MarkedYAMLException wrong) {
            throw new IllegalArgumentException(
                    "%s, line %d, is not YAML: %s. Indent with spaces, and quote a name that starts with * or [."
                            .formatted(file, wrong.getProblemMark().getLine() + 1, wrong.getProblem()),
                    wrong);
        } catch (YAMLException wrong) {
            throw new IllegalArgumentException(
                    file + " cannot be read: "
                            + (wrong.getCause() instanceof CharacterCodingException
                                    ? "save it as UTF-8."
                                    : wrong.getMessage()),
                    wrong);
        }
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    /** The values by the keys as they are written here. Case, hyphens and underscores in a key do not matter. */
    Map<String, Yaml> map(String... keys) {
        if (!(node instanceof MappingNode mapping)) {
            throw mistake("Expected keys with values: " + String.join(", ", keys) + ".");
        }
        Map<String, Yaml> values = new HashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            Yaml key = new Yaml(file, entry.getKeyNode());
            String known = Stream.of(keys)
                    .filter(each -> plain(each).equals(plain(key.text())))
                    .findFirst()
                    .orElseThrow(
                            () -> key.mistake("'" + key.text() + "' is not one of: " + String.join(", ", keys) + "."));
            if (values.put(known, new Yaml(file, entry.getValueNode())) != null) {
                throw key.mistake(known + " is given twice.");
            }
        }
        return values;
    }

    private static String plain(String key) {
        return key.replaceAll("[-_\\s]", "").toLowerCase(Locale.ROOT);
    }

    /** Anything but a list counts as a list of one. */
    List<Yaml> list() {
        return node instanceof SequenceNode sequence
                ? sequence.getValue().stream().map(each -> new Yaml(file, each)).toList()
                : List.of(this);
    }

    /** A list, or one text with commas. */
    List<String> names() {
        List<String> names = node instanceof SequenceNode
                ? list().stream().map(Yaml::text).toList()
                : as(text -> TableOptions.items("The list", text));
        if (names.isEmpty()) {
            throw mistake("The list is empty. Leave it out, or name something.");
        }
        return names;
    }

    String text() {
        if (!(node instanceof ScalarNode scalar)) {
            throw mistake("Expected one value. Put a name that has brackets in quotes.");
        }
        if (scalar.isPlain() && scalar.getValue().matches("|~|null|Null|NULL")) {
            throw mistake("A value is missing. Leave the key out for the default, or quote the value.");
        }
        return scalar.getValue();
    }

    boolean flag() {
        String text = text().strip();
        if (!text.matches("(?i)true|yes|on|1|false|no|off|0")) {
            throw mistake("'" + text + "' is neither true nor false.");
        }
        return text.matches("(?i)true|yes|on|1");
    }

    int number() {
        String text = text().strip();
        if (!text.matches("\\d{1,9}")) {
            throw mistake("'" + text + "' is not a whole number of at most nine digits.");
        }
        return Integer.parseInt(text);
    }

    <T> T as(Function<String, T> parse) {
        String text = text();
        try {
            return parse.apply(text);
        } catch (IllegalArgumentException wrong) {
            throw mistake(String.valueOf(wrong.getMessage()));
        }
    }

    IllegalArgumentException mistake(String what) {
        return new IllegalArgumentException(
                file + ", line " + (node.getStartMark().getLine() + 1) + ": " + what);
    }
}
