package dev.tailrace.service.archive;

import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.config.ArchiveSettings;
import dev.tailrace.service.config.Checks;
import dev.tailrace.v1.Operation;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What to keep of some tables.
 *
 * @param columns empty for all
 * @param keep absent for ever
 */
public record ArchiveRule(
        String source,
        List<NamePattern> tables,
        List<String> columns,
        List<Operation> operations,
        boolean onlyChanged,
        Optional<Period> keep) {
    public static final List<Operation> EVERY_OPERATION =
            List.of(Operation.OPERATION_INSERT, Operation.OPERATION_UPDATE, Operation.OPERATION_DELETE);

    /** A bare "m" is refused, since it means minutes in every other setting. */
    private static final Pattern KEEP =
            Pattern.compile("(?i)([1-9]\\d{0,3})\\s*(d|days?|w|weeks?|mo|months?|y|years?)");

    public static ArchiveRule of(String label, ArchiveSettings.Rule settings, Set<String> sources) {
        String prefix = "tailrace.archive.rules." + label + ".";
        String source = Checks.required(settings.source(), prefix + "source").strip();
        List<Operation> operations = settings.operations().stream()
                .map(name -> EVERY_OPERATION.stream()
                        .filter(operation -> word(operation).equalsIgnoreCase(name.strip()))
                        .findFirst()
                        .orElseThrow(() -> Checks.refusal(
                                prefix + "operations takes insert, update and delete, not '" + name + "'")))
                .distinct()
                .sorted()
                .toList();
        return new ArchiveRule(
                sources.stream()
                        .filter(source::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(
                                () -> Checks.refusal(prefix + "source names '" + source + "', which is not a source")),
                Checks.required(settings.tables(), prefix + "tables").stream()
                        .map(table -> Checks.tableName(table, prefix + "tables"))
                        .toList(),
                settings.columns().orElse(List.of()),
                operations,
                settings.onlyChanged(),
                settings.keep().map(text -> period(text.strip(), prefix)));
    }

    private static Period period(String text, String prefix) {
        Matcher parts = KEEP.matcher(text);
        Checks.require(
                parts.matches(), prefix + "keep must be such as 90 days, 18 months or 7 years, not '" + text + "'");
        int count = Integer.parseInt(parts.group(1));
        return switch (Character.toLowerCase(parts.group(2).charAt(0))) {
            case 'd' -> Period.ofDays(count);
            case 'w' -> Period.ofWeeks(count);
            case 'm' -> Period.ofMonths(count);
            default -> Period.ofYears(count);
        };
    }

    /** The rule that names the table, or else the first whose pattern matches it. */
    static Optional<ArchiveRule> forTable(List<ArchiveRule> rules, TableName table) {
        return Stream.of(false, true)
                .flatMap(patterns -> rules.stream()
                        .filter(rule -> rule.tables.stream()
                                .anyMatch(name -> name.isPattern() == patterns && name.matches(table))))
                .findFirst();
    }

    /** As the archive and the settings spell an operation. */
    static String word(Operation operation) {
        return operation.name().replace("OPERATION_", "").toLowerCase(Locale.ROOT);
    }

    static Operation operation(String word) {
        return Operation.valueOf("OPERATION_" + word.toUpperCase(Locale.ROOT));
    }
}
