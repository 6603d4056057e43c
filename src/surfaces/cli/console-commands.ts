import type { Command } from "commander";

export function addConsoleCommands(program: Command): void {
  program.commandsGroup("Everyday:");
}
