import type { Command } from "commander";
import type { ExportOptions } from "../exchange/run-export.ts";

const BY_PATH = `
Without --format, the path says what to write:
  AGENTS.md, CLAUDE.md, any other .md    one marked block in that file
  a folder, such as .agents/skills       a SKILL.md folder for each lesson
  .yaml, .yml, or lessons.md             a lessons file, to commit and import
  .jsonl, .json, - or none (stdout)      the whole store`;

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description(
      "Write approved lessons as skills, into AGENTS.md or as a lessons file; or write the whole store.",
    )
    .argument("[path]", "a file or folder, or - for stdout")
    .option("--format <format>", "skills, agents-md, lessons or store")
    .option("-o, --out <path>", "the same as path")
    .option("--project <name>", "whose lessons (default: the project in this folder)")
    .addHelpText("after", BY_PATH)
    .action(async (path: string | undefined, _options: unknown, command: Command) => {
      const options = command.optsWithGlobals<ExportOptions>();
      const { runExport } = await import("../exchange/run-export.ts");
      await runExport(path ?? options.out, options);
    });
}
