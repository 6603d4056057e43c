import { Command, CommanderError } from "commander";
import { VERSION } from "../../core/version.ts";
import { addBackupCommand } from "./commands/backup.ts";
import { addCallCommand } from "./commands/call.ts";
import { addCheckCommand } from "./commands/check.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addExportCommand } from "./commands/export.ts";
import { addFlushCommand } from "./commands/flush.ts";
import { addHookCommand } from "./commands/hook.ts";
import { addImportCommand } from "./commands/import.ts";
import { addInitCommands } from "./commands/init.ts";
import { addLearnCommand } from "./commands/learn.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addPauseCommands } from "./commands/pause.ts";
import { addReviewCommand } from "./commands/review.ts";
import { addRunCommand } from "./commands/run.ts";
import { addServeCommand } from "./commands/serve.ts";
import { addStatusCommand } from "./commands/status.ts";
import { addTokenCommands } from "./commands/token.ts";
import { addTrustCommand } from "./commands/trust.ts";
import { addUiCommand } from "./commands/ui.ts";
import { addWhyCommand } from "./commands/why.ts";
import { useFirstScreen } from "./first-screen.ts";
import { addOperationCommands } from "./operation-commands.ts";
import { BAD_INPUT, endQuietlyOnClosedPipe, printError } from "./output.ts";

/** In the order of the generated reference. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  addLearnCommand,
  addReviewCommand,
  addUiCommand,
  addStatusCommand,
  addInitCommands,
  addDoctorCommand,
  addTrustCommand,
  addBackupCommand,
  addWhyCommand,
  addPauseCommands,
  addFlushCommand,
  addHookCommand,
  addImportCommand,
  addExportCommand,
  addCheckCommand,
  addRunCommand,
  addOperationCommands,
  addCallCommand,
  addMcpCommand,
  addServeCommand,
  addTokenCommands,
];

export function buildProgram(): Command {
  const program = new Command("hardwon")
    .description("Memory for AI agents that offers a lesson only where it applies.")
    .option("--db <store>", "the store to use (default: HARDWON_DB, else the one in your data folder)")
    .option("--tenant <name>", "which tenant of a team database (default: HARDWON_TENANT, else local)")
    .option("--json", "print the result as JSON")
    .option("-y, --yes", "go ahead without a terminal, and without asking")
    .version(VERSION, "-V", "print the version (or --version)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see how it is used.")
    .exitOverride();

  for (const add of COMMANDS) add(program);
  useFirstScreen(program);
  return program;
}

/** The CLI's one error boundary. It sets the exit code and never throws. */
export async function runProgram(args: string[]): Promise<void> {
  endQuietlyOnClosedPipe();
  const program = buildProgram();
  try {
    // Further along, --version is a field of `lesson`.
    await program.parseAsync(args[0] === "--version" ? ["-V"] : args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) return printError(error, program.opts());
    if (error.code === "commander.excessArguments") console.error("A text of several words goes in quotes.");
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  }
}
