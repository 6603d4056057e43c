import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { statOf } from "../../../adapters/environment/file-stamp.ts";
import { listFiles } from "../../../adapters/exchange/read/list-files.ts";
import { HardwonError } from "../../../core/errors.ts";
import { isStoreDump } from "../../../sdk/transfer.ts";
import { withMemory } from "../connect.ts";
import { printResult } from "../output.ts";
import { ProgressBar } from "../progress-bar.ts";
import { importFiles } from "./import-files.ts";
import { inTemporaryFolder } from "./in-temporary-folder.ts";
import { showImport } from "./show-import.ts";
import { importWholeStore, type MoveOptions } from "./whole-store.ts";

export type ImportOptions = MoveOptions;

export function runImport(paths: string[], options: ImportOptions): Promise<void> {
  if (!paths.some(isPipe)) return importPaths(paths, options);
  // A file is read twice, first to see whether it is a whole store, so what a pipe holds is saved.
  return inTemporaryFolder(async (folder) => {
    const pipes = new Map(
      [...new Set(paths.filter(isPipe))].map((pipe, index) => [join(folder, `pipe-${index}`), pipe]),
    );
    for (const [copy, pipe] of pipes) {
      await pipeline(pipe === "-" ? process.stdin : createReadStream(pipe), createWriteStream(copy));
    }
    await importPaths([...pipes.keys(), ...paths.filter((path) => !isPipe(path))], options, pipes);
  });
}

function isPipe(path: string): boolean {
  return path === "-" || statOf(path)?.isFIFO() === true;
}

/** `pipes` gives the pipe that each saved copy came from. */
async function importPaths(
  paths: string[],
  options: ImportOptions,
  pipes?: Map<string, string>,
): Promise<void> {
  const [only, ...more] = paths;
  if (only !== undefined && more.length === 0 && (await isStoreDump(only)))
    return importWholeStore(only, options);

  const listed = await Promise.all(
    only === undefined ? [listFiles(".", true)] : paths.map((path) => listFiles(path)),
  );
  const files = [...new Set(listed.flat())].map((path) => ({
    path,
    name: pipes?.get(path)?.replace(/^-$/, "stdin") ?? path,
  }));
  if (files.length === 0) {
    const hint = "Name a file, such as CLAUDE.md or a listing from mem0.";
    throw new HardwonError(
      "invalid_input",
      `There is nothing to import in ${paths.join(", ") || "this folder"}.`,
      hint,
    );
  }
  const bar = new ProgressBar();
  const report = await withMemory(options, { cwd: undefined }, (memory) =>
    importFiles(memory, files, options, (progress) => bar.update(progress)),
  ).finally(() => bar.clear());
  printResult(report, showImport, options);

  const [problem] = report.skipped;
  if (problem && report.lessons + report.memories + report.duplicates + report.rejected.length === 0) {
    throw new HardwonError(
      "invalid_input",
      `Nothing could be imported from ${problem.path}: ${problem.reason}`,
      "This reads lessons and memories. An agent's transcripts are read by `hardwon learn`.",
    );
  }
}
