import { CommanderError } from "commander";
import { codeOf } from "../../core/errors.ts";
import { declareCommands } from "./declare-commands.ts";
import { BAD_INPUT, printError } from "./output.ts";

/**
 * The CLI's one error boundary. It sets the exit code and never throws.
 * `word` is the command that `args` name, if any.
 */
export async function runProgram(args: string[], word: string | undefined): Promise<void> {
  endQuietlyOnClosedPipe();
  const program = declareCommands();
  try {
    // An operation's flags come from its schema, and building the schemas takes longer than all the rest of --help.
    if (word !== undefined && !program.commands.some((command) => command.name() === word)) {
      const { addOperationCommands } = await import("./operation-commands.ts");
      addOperationCommands(program, word);
    }
    // Further along, --version is a field of `lesson`.
    await program.parseAsync(args[0] === "--version" ? ["-V"] : args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) return printError(error, program.opts());
    if (error.code === "commander.excessArguments") console.error("A text of several words goes in quotes.");
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  }
}

/** `hardwon recall … | head` closes the pipe early, which is no failure. */
function endQuietlyOnClosedPipe(): void {
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
}
