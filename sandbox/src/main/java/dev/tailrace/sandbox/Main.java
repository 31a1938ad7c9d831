package dev.tailrace.sandbox;

import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.tds.Listener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a sandbox until the process is stopped. */
@Command(
        name = "tailrace-sandbox",
        sortOptions = false,
        description =
                "A small in-memory stand-in for SQL Server with Change Data Capture. It listens on 127.0.0.1 only.")
public final class Main implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "N", description = "0 picks a free port. Default: ${DEFAULT-VALUE}.")
    int port = 1433;

    @Option(names = "--password", paramLabel = "P", required = true, description = "The password of the login sa.")
    String password = "";

    @Option(names = "--statement-log", paramLabel = "FILE", description = "Write a JSON line for each statement.")
    Optional<Path> statementLog = Optional.empty();

    @Option(names = "--certificate-out", paramLabel = "FILE", description = "Write the self-signed certificate as PEM.")
    Optional<Path> certificateOut = Optional.empty();

    @Option(
            names = "--certificate-name",
            paramLabel = "NAME",
            description = "A host name or address in the certificate. Repeatable. Default: localhost and 127.0.0.1.")
    List<String> certificateNames = new ArrayList<>();

    @Option(names = "--time-zone", paramLabel = "ZONE", description = "Such as Europe/Berlin. Default: UTC.")
    ZoneId zone = ZoneOffset.UTC;

    @Option(
            names = "--version",
            paramLabel = "2019|2022",
            description = "The SQL Server version to report. Default: ${DEFAULT-VALUE}.")
    int version = 2022;

    @Option(
            names = "--platform",
            paramLabel = "NAME",
            description = "sql-server, express, azure-sql, rds or cloud-sql. Default: ${DEFAULT-VALUE}.")
    String platform = "sql-server";

    @Option(
            names = "--redirect-port",
            paramLabel = "N",
            description = "Also listen here, and send each login on to the main port.")
    Optional<Integer> redirectPort = Optional.empty();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        // A password may start with @, which would otherwise name a file of arguments.
        System.exit(new CommandLine(new Main()).setExpandAtFiles(false).execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        try (Sandbox sandbox = configure().start()) {
            if (certificateOut.isPresent()) {
                Files.writeString(certificateOut.get(), sandbox.certificatePem());
            }
            String gateway =
                    redirectPort.isPresent() ? " redirecting from port " + sandbox.redirectPort() + " and" : "";
            System.out.println("Tailrace sandbox" + gateway + " listening on " + Listener.HOST + ":" + sandbox.port());
            new CountDownLatch(1).await();
            return 0;
        } catch (IOException | IllegalArgumentException e) {
            System.err.println("The sandbox cannot start: " + e);
            return 1;
        }
    }

    private Sandbox.Builder configure() {
        Sandbox.Builder builder = Sandbox.builder(password)
                .port(port)
                .timeZone(zone)
                .version(version)
                .platform(Platform.named(platform));
        statementLog.ifPresent(builder::statementLog);
        redirectPort.ifPresent(builder::redirectPort);
        return certificateNames.isEmpty() ? builder : builder.certificateNames(certificateNames);
    }
}
