package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.client.HandlerException;
import dev.tailrace.client.TailraceException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code tailrace} command. It exits with 0, with 1 after a failure, or with 2 after a mistake in its arguments. */
@Command(
        name = "tailrace",
        description = "Streams SQL Server changes from a Tailrace service.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100)
public final class Main {
    /** What a shell reports of a program that SIGPIPE has ended. */
    private static final int OUTPUT_CLOSED = 141;

    private Main() {}

    public static void main(String[] args) {
        // gRPC logs stack traces for failures that are reported here in one line.
        LogManager.getLogManager().reset();
        System.exit(run(Terminal.system(), args));
    }

    static int run(Terminal terminal, String... args) {
        return new CommandLine(new Main())
                .addSubcommand(new TailCommand(terminal))
                .addSubcommand(new HistoryCommand(terminal))
                .addSubcommand(new ExportCommand(terminal))
                .addSubcommand(ArchiveCommand.withSubcommands(terminal))
                .addSubcommand(new SourcesCommand(terminal))
                .addSubcommand(new TablesCommand(terminal))
                .addSubcommand(new LsnCommand(terminal))
                .addSubcommand(new CodegenCommand(terminal))
                .addSubcommand(SubscriptionsCommand.withSubcommands(terminal))
                .addSubcommand(new StatusCommand(terminal))
                .addSubcommand(new DoctorCommand(terminal))
                .addSubcommand(new ApplyCommand(terminal))
                .addSubcommand(new EnableCommand(terminal))
                .addSubcommand(new DisableCommand(terminal))
                .addSubcommand(new RollCommand(terminal))
                .addSubcommand(new RetireCommand(terminal))
                .addSubcommand(new JobsCommand(terminal))
                .addSubcommand(new CompletionCommand(terminal))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setParameterExceptionHandler((mistake, _) -> {
                    terminal.note("INVALID_ARGUMENT: %s. See '%s --help'."
                            .formatted(
                                    mistake.getMessage(),
                                    mistake.getCommandLine().getCommandSpec().qualifiedName()));
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> report(terminal, failure, command.getCommand()))
                .execute(args);
    }

    private static int report(Terminal terminal, Exception failure, Object command) {
        Throwable cause = failure instanceof HandlerException ? requireNonNull(failure.getCause()) : failure;
        if (cause instanceof IllegalArgumentException) {
            terminal.note("INVALID_ARGUMENT: " + cause.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
        if (cause instanceof IOException && String.valueOf(cause.getMessage()).matches("Broken pipe|The pipe .*")) {
            // That is a way to end a tail. For other commands, 0 would vouch for a verdict that was never reached.
            return command instanceof TailCommand ? CommandLine.ExitCode.OK : OUTPUT_CLOSED;
        }
        if (cause instanceof IOException) {
            terminal.note("IO_FAILED: " + (cause instanceof FileSystemException ? cause : cause.getMessage()));
        } else {
            terminal.note(
                    cause instanceof TailraceException
                            ? String.valueOf(cause.getMessage())
                            : "CLIENT_FAILED: " + cause);
        }
        return CommandLine.ExitCode.SOFTWARE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tailrace " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
