package dev.tailrace.client;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SDK = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.tailrace.client");

    @Test
    void theApiKnowsNothingOfProtobufOrGrpc() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.google..", "io.grpc..", "dev.tailrace.v1..")
                .check(SDK);
    }

    @Test
    void nothingNeedsQuarkusOrVertx() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "io.vertx..")
                .check(SDK);
    }

    @Test
    void mutinyStaysOptional() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..client.mutiny")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.smallrye..", "..client.mutiny")
                .check(SDK);
    }

    @Test
    void onlyTheEntryPointsReachThePrivateParts() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal..", "..client.testing")
                .and()
                .doNotBelongToAnyOf(ClientBuilder.class)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.tailrace.client.internal.."))
                .check(SDK);
    }

    @Test
    void decodingKnowsNoCallsAndCallsKnowNoHandlers() {
        slices().matching("dev.tailrace.client.(**)").should().beFreeOfCycles().check(SDK);
        classes()
                .that()
                .resideInAPackage("..internal.rpc")
                .should()
                .onlyHaveDependentClassesThat()
                .resideOutsideOfPackage("..internal.decode")
                .check(SDK);
        noClasses()
                .that()
                .resideInAnyPackage("..internal.rpc", "..internal.decode")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Handler.class, Listener.class)
                .check(SDK);
    }
}
