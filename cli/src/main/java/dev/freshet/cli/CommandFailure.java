package dev.freshet.cli;

/** Ends a command with one line for the user and an exit code. */
final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int exitCode;

  private CommandFailure(String problem, int exitCode) {
    super(problem);
    this.exitCode = exitCode;
  }

  static CommandFailure broken(String problem) {
    return new CommandFailure(problem, Freshet.BROKEN);
  }

  static CommandFailure misused(String problem) {
    return new CommandFailure(problem, Freshet.MISUSED);
  }

  String problem() {
    return String.valueOf(getMessage());
  }
}
