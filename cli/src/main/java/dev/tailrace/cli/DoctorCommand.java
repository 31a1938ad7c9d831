package dev.tailrace.cli;

import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.admin.Finding;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tailrace doctor}. */
@Command(
        name = "doctor",
        description = "Checks a source, and says how to fix what is wrong. Exits with 1 on a problem.")
final class DoctorCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--grants", description = "Print only the GRANT script that the reader still needs.")
    private boolean grantsOnly;

    @Mixin
    private final SourceOption source = new SourceOption();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    DoctorCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try (TailraceClient client = server.connect(terminal)) {
            List<Finding> findings = client.admin(source.resolve(client)).diagnose();
            return grantsOnly ? printGrants(findings) : printAll(findings);
        }
    }

    private int printAll(List<Finding> findings) throws IOException {
        for (Finding finding : findings) {
            String verdict = finding.verdict().name().replace('_', ' ');
            boolean alarm = finding.verdict().compareTo(Finding.Verdict.WARNING) >= 0;
            terminal.print("%-12s %-19s %s"
                    .formatted(alarm ? verdict : verdict.toLowerCase(Locale.ROOT), finding.check(), finding.summary()));
            terminal.printLines(
                    (finding.fix() + "\n" + finding.script().indent(2)).strip().indent(33));
        }
        return findings.stream().anyMatch(finding -> finding.verdict() == Finding.Verdict.PROBLEM)
                ? CommandLine.ExitCode.SOFTWARE
                : CommandLine.ExitCode.OK;
    }

    private int printGrants(List<Finding> findings) throws IOException {
        Optional<Finding> grants = findings.stream()
                .filter(finding -> finding.check().equals("grants") && finding.verdict() != Finding.Verdict.NOT_CHECKED)
                .findFirst();
        if (grants.isEmpty()) {
            terminal.note(
                    "The grants cannot be checked until the reader can log in and a table is captured. Run 'tailrace doctor'.");
            return CommandLine.ExitCode.SOFTWARE;
        }
        terminal.printLines(grants.get().script());
        terminal.note((grants.get().summary() + " " + grants.get().fix()).strip());
        return CommandLine.ExitCode.OK;
    }
}
