package dev.tailrace.service;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackageRulesTest {
    private static final JavaClasses SERVICE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.tailrace.service");

    private static final String[] CORE = Stream.of(
                    "error",
                    "position",
                    "catalog",
                    "capture",
                    "encoding",
                    "segment",
                    "view",
                    "selection",
                    "source",
                    "feed",
                    "snapshot",
                    "net",
                    "subscription")
            .map(name -> "dev.tailrace.service." + name)
            .toArray(String[]::new);

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.tailrace.service.(*)..")
                .should()
                .beFreeOfCycles()
                .check(SERVICE);
    }

    @Test
    void theCoreKnowsNeitherSqlNorTheFramework() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..service.sql..",
                        "..service.sqlserver..",
                        "io.quarkus..",
                        "io.vertx..",
                        "io.grpc..",
                        "jakarta..")
                .check(SERVICE);
    }

    @Test
    void driversStayBehindTheirInterface() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.tailrace.service.sql..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.vertx.mssqlclient..", "io.vertx.sqlclient..", "java.sql..", "com.microsoft.sqlserver..")
                .check(SERVICE);
    }
}
