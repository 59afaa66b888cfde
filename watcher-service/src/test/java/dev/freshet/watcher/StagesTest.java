package dev.freshet.watcher;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import org.junit.jupiter.api.Test;

/** Data moves one way through the watcher's packages. */
class StagesTest {
  private static final JavaClasses WATCHER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.freshet.watcher");

  @Test
  void packages_formNoCycle() {
    SlicesRuleDefinition.slices()
        .matching("dev.freshet.watcher.(**)")
        .should()
        .beFreeOfCycles()
        .check(WATCHER);
  }

  @Test
  void laterStages_knowNoSource() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideInAnyPackage(
            "..watcher.decode..", "..watcher.change..", "..watcher.publish..", "..watcher.delta..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..watcher.source..")
        .check(WATCHER);
  }
}
