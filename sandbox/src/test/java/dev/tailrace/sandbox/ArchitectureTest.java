package dev.tailrace.sandbox;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.tailrace.sandbox";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @Test
    void packagesFormNoCycle() {
        slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theWireProtocolKnowsTheEngineOnlyThroughTheApi() {
        classes()
                .that()
                .resideInAnyPackage(ROOT + ".tds", ROOT + ".api")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        ROOT + ".tds",
                        ROOT + ".api",
                        ROOT + ".types",
                        "java..",
                        "javax..",
                        "org.bouncycastle..",
                        "org.jspecify..")
                .check(CLASSES);
    }

    @Test
    void onlyTheAssemblyKnowsTheWireProtocolAndCapture() {
        for (String part : new String[] {ROOT + ".tds", ROOT + ".cdc"}) {
            classes()
                    .that()
                    .resideInAPackage(part)
                    .should()
                    .onlyHaveDependentClassesThat()
                    .resideInAnyPackage(part, ROOT)
                    .check(CLASSES);
        }
    }
}
