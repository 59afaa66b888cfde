package dev.freshet.bench.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @Test
  void noArguments_runEverySuiteThatTheHelpListsInFull() {
    Options options = Options.parse();

    assertThat(options.quick()).isFalse();
    assertThat(options.suites()).contains("delta", "start").doesNotHaveDuplicates();
    assertThat(Options.usage()).containsSubsequence(options.suites());
  }

  @Test
  void namedSuites_runOnceEachInTheOrderGiven() {
    assertThat(Options.parse("start", "--quick", "delta", "--out=/a b", "start"))
        .isEqualTo(new Options(false, true, false, Path.of("/a b"), List.of("start", "delta")));
  }

  @ParameterizedTest
  @CsvSource({
    "--fast, Unknown option --fast",
    "detla, Unknown suite detla",
    "--out, Name a directory: --out=DIR"
  })
  void mistakes_areNamed(String argument, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Options.parse(argument))
        .withMessage(message);
  }
}
