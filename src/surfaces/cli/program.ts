import { Command, CommanderError } from "commander";
import { VERSION } from "../../core/version.ts";
import { addBackupCommand } from "./commands/backup.ts";
import { addCallCommand } from "./commands/call.ts";
import { addLearnCommand } from "./commands/learn.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addReviewCommand } from "./commands/review.ts";
import { addServeCommand } from "./commands/serve.ts";
import { addTokenCommands } from "./commands/token.ts";
import { addTrustCommand } from "./commands/trust.ts";
import { addConsoleCommands } from "./console-commands.ts";
import { addExchangeCommands } from "./exchange-commands.ts";
import { addHookCommands } from "./hook-commands.ts";
import { addOperationCommands } from "./operation-commands.ts";
import { BAD_INPUT, endQuietlyOnClosedPipe, printError } from "./output.ts";
import { addSetupCommands } from "./setup-commands.ts";

export function buildProgram(): Command {
  const program = new Command("hardwon")
    .description("Memory for AI agents that offers a lesson only where it applies.")
    .option("--db <store>", "the store to use (default: HARDWON_DB, else the one in your data folder)")
    .option("--tenant <name>", "which tenant of a team database (default: local)")
    .option("--json", "print the result as JSON")
    .option("-y, --yes", "go ahead without a terminal, and without asking")
    .version(VERSION, "-V", "print the version (or --version)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see how it is used.")
    .exitOverride();

  program.commandsGroup("Everyday:");
  addLearnCommand(program);
  addReviewCommand(program);
  addConsoleCommands(program);
  addSetupCommands(program);
  addTrustCommand(program);
  addBackupCommand(program);
  addHookCommands(program);
  addExchangeCommands(program);
  program.commandsGroup("Operations:");
  addOperationCommands(program);
  addCallCommand(program);
  program.commandsGroup("Servers:");
  addMcpCommand(program);
  addServeCommand(program);
  addTokenCommands(program);
  return program;
}

/** The CLI's one error boundary. It sets the exit code and never throws. */
export async function runProgram(args: string[]): Promise<void> {
  endQuietlyOnClosedPipe();
  const program = buildProgram();
  try {
    // Further along, --version is a field of `lesson get`.
    await program.parseAsync(args[0] === "--version" ? ["-V"] : args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
    else printError(error, program.opts());
  }
}
