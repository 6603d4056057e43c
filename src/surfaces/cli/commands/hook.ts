import type { Command } from "commander";
import { HOST_NAMES } from "../../../hosts/names.ts";

/** Only its help is served from here: main.ts runs a hook before any of this is loaded. */
export function addHookCommand(program: Command): void {
  program
    .command("hook")
    .description("Answer one event of a coding agent's, given as JSON on stdin. `hardwon init` installs it.")
    .argument("<host>", HOST_NAMES.join(", "));
}
