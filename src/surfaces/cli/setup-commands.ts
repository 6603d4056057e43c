import type { Command } from "commander";

export function addSetupCommands(program: Command): void {
  program.commandsGroup("Set-up:");
}
