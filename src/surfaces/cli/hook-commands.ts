import type { Command } from "commander";

export function addHookCommands(program: Command): void {
  program.commandsGroup("Hooks:");
}
