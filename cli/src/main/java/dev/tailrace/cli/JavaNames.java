package dev.tailrace.cli;

import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Gives out Java identifiers for SQL names, each one once. */
final class JavaNames {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}]+");
    private static final Set<String> NOT_COMPONENTS =
            Set.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

    private final boolean capitalised;
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private JavaNames(boolean capitalised, Set<String> reserved) {
        this.capitalised = capitalised;
        taken.addAll(reserved);
    }

    static JavaNames forTypes(Set<String> reserved) {
        return new JavaNames(true, reserved);
    }

    static JavaNames forComponents() {
        return new JavaNames(false, NOT_COMPONENTS);
    }

    static boolean isPackage(String name) {
        return SourceVersion.isName(name);
    }

    String claim(String sqlName) {
        StringBuilder camel = new StringBuilder();
        WORD.matcher(sqlName)
                .results()
                .forEach(word -> camel.append(recase(word.group(), capitalised || !camel.isEmpty())));
        String name = camel.isEmpty() || Character.isDigit(camel.codePointAt(0))
                ? (capitalised ? "Table" : "column") + camel
                : camel.toString();
        while (SourceVersion.isKeyword(name) || !taken.add(name)) {
            name += "_";
        }
        return name;
    }

    private static String recase(String word, boolean capital) {
        String plain = word.equals(word.toUpperCase(Locale.ROOT)) ? word.toLowerCase(Locale.ROOT) : word;
        int first = plain.codePointAt(0);
        return Character.toString(capital ? Character.toUpperCase(first) : Character.toLowerCase(first))
                + plain.substring(Character.charCount(first));
    }
}
