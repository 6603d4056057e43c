import type { Command } from "commander";
import { addCheckCommand } from "./commands/check.ts";
import { addExportCommand } from "./commands/export.ts";
import { addImportCommand } from "./commands/import.ts";
import { addRunCommand } from "./commands/run.ts";

export function addExchangeCommands(program: Command): void {
  program.commandsGroup("In and out:");
  addImportCommand(program);
  addExportCommand(program);
  addCheckCommand(program);
  addRunCommand(program);
}
