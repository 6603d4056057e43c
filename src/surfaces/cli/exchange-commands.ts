import type { Command } from "commander";

export function addExchangeCommands(program: Command): void {
  program.commandsGroup("In and out:");
}
