import type { Command } from "commander";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addInitCommands } from "./commands/init.ts";
import { addStatusCommand } from "./commands/status.ts";

export function addSetupCommands(program: Command): void {
  addStatusCommand(program);
  program.commandsGroup("Set-up:");
  addInitCommands(program);
  addDoctorCommand(program);
}
