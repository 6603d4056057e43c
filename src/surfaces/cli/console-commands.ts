import type { Command } from "commander";
import { addUiCommand } from "./commands/ui.ts";

export function addConsoleCommands(program: Command): void {
  program.commandsGroup("Everyday:");
  addUiCommand(program);
}
