import type { Command } from "commander";
import type { ImportOptions } from "../exchange/run-import.ts";

export function addImportCommand(program: Command): void {
  program
    .command("import")
    .description(
      "Read lessons and memories from CLAUDE.md, AGENTS.md, skills, ACE, mem0 or a Hardwon export.",
    )
    .argument("[paths...]", "files or folders, or - for stdin (default: the usual files in this folder)")
    .option("--project <name>", "the project that they belong to (default: the one in this folder)")
    .option("--dry-run", "say what would happen, and store nothing")
    .option("--foreign", "for a whole store that is not your own: its lessons arrive as candidates")
    .action(async (paths: string[], _options: unknown, command: Command) => {
      const { runImport } = await import("../exchange/run-import.ts");
      await runImport(paths, command.optsWithGlobals<ImportOptions>());
    });
}
