import type { Command } from "commander";
import { addFlushCommand } from "./commands/flush.ts";
import { addHookCommand } from "./commands/hook.ts";
import { addPauseCommands } from "./commands/pause.ts";
import { addWhyCommand } from "./commands/why.ts";

export function addHookCommands(program: Command): void {
  program.commandsGroup("Hooks:");
  addWhyCommand(program);
  addPauseCommands(program);
  addFlushCommand(program);
  addHookCommand(program);
}
