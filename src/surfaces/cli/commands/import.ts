import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { listFiles } from "../../../adapters/exchange/read/list-files.ts";
import { readImportFile } from "../../../adapters/exchange/read/read-file.ts";
import type { Item } from "../../../adapters/exchange/reading.ts";
import { inTemporaryFolder } from "../../../adapters/files/in-temporary-folder.ts";
import { statOf } from "../../../adapters/files/paths.ts";
import { cleanText } from "../../../core/clean-text.ts";
import type { Progress } from "../../../core/context.ts";
import { digest } from "../../../core/digest.ts";
import { HardwonError, type Warning } from "../../../core/errors.ts";
import type { Arrival } from "../../../core/records/lesson.ts";
import { count, excerpt } from "../../../core/wording.ts";
import { maskSecrets } from "../../../screening/index.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { isStoreDump } from "../../../sdk/transfer.ts";
import { withMemory } from "../connect.ts";
import { printResult } from "../output.ts";
import { ProgressBar } from "../progress-bar.ts";
import { importWholeStore, type MoveOptions } from "./whole-store.ts";

type ImportOptions = MoveOptions;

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

const MOST_SHOWN = 10;

function showImport(report: ImportReport): string {
  const { dry_run, project, lessons, memories, duplicates, files, candidates, rejected, skipped } = report;
  const gains = [
    lessons > 0 && count(lessons, "lesson"),
    memories > 0 && count(memories, "memory", "memories"),
  ];
  const what = gains.filter(Boolean).join(" and ") || "nothing new";
  const shown = dry_run ? candidates : candidates.slice(0, MOST_SHOWN);
  const lines = [
    `${dry_run ? "Dry run: would import" : "Imported"} ${what} from ${count(files.length, "file")}.`,
    ...shown.map(({ title = "" }) => `  + ${excerpt(title, 110)}`),
    shown.length < lessons && `  and ${lessons - shown.length} more`,
    duplicates > 0 && `${count(duplicates, "item was", "items were")} there already.`,
    rejected.length > 0 && `The security check rejected ${count(rejected.length, "item")}:`,
    ...rejected.map(describe),
    skipped.length > 0 && `Skipped ${skipped.length}:`,
    ...skipped.map(describe),
    lessons > 0 &&
      !dry_run &&
      `Lessons are candidates of ${project}, and reach no agent until approved: hardwon review`,
  ];
  return cleanText(lines.filter(Boolean).join("\n"));
}

function describe({ path, at, title, reason }: Named): string {
  return `  ${[path, at, title && `"${excerpt(title, 60)}"`].filter(Boolean).join(", ")}: ${reason}`;
}

interface Named {
  path: string;
  /** Where in the file, unless it is the whole of it. */
  at?: string;
  title?: string;
  id?: string | undefined;
  reason?: string | undefined;
}

interface ImportReport {
  dry_run: boolean;
  project?: string;
  /** How many were new. */
  lessons: number;
  memories: number;
  duplicates: number;
  files: { path: string; format: string; items: number }[];
  /** The new lessons. */
  candidates: Named[];
  rejected: Named[];
  skipped: Named[];
  warnings?: Warning[];
}

type Sendable = Exclude<Item, { skipped: string }>;
type Sent = { results: Arrival[]; project?: string; warnings?: Warning[] };

const BATCH_ITEMS = 200;
/** Well within what a server takes in one request. */
const BATCH_CHARACTERS = 1_000_000;

/** Reads files here and sends only their items, so the store may be anywhere. One bad item or file stops nothing. */
async function importFiles(
  memory: Operations,
  files: readonly { path: string; name: string }[],
  options: MoveOptions,
  progress: (progress: Progress) => void,
): Promise<ImportReport> {
  const counts = { dry_run: options.dryRun ?? false, lessons: 0, memories: 0, duplicates: 0 };
  const report: ImportReport = { ...counts, files: [], candidates: [], rejected: [], skipped: [] };
  const warnings = new Map<string, Warning>();
  const seen = new Set<string>();

  for (const [done, { path, name }] of files.entries()) {
    progress({ label: "Importing", done, total: files.length });
    const { format, items } = (await isStoreDump(path)) ? AMONG_OTHERS : await readImportFile(path);
    if (format) report.files.push({ path: name, format, items: items.length });
    const fresh: Sendable[] = [];
    for (const item of items) {
      const identity = digest({ ...item, at: "" });
      if ("skipped" in item) report.skipped.push({ ...named(name, item), reason: item.skipped });
      else if (seen.has(identity)) report.duplicates++;
      else fresh.push(item);
      seen.add(identity);
    }
    for (const batch of batchesOf(fresh, options)) {
      const { results, project, warnings: given = [] } = await sendWhatFits(memory, batch, options);
      if (project !== undefined) report.project = project;
      for (const warning of given) warnings.set(warning.message, warning);
      for (const [index, item] of batch.entries()) tally(report, name, item, results[index] as Arrival);
    }
  }
  return { ...report, ...(warnings.size > 0 && { warnings: [...warnings.values()] }) };
}

const AMONG_OTHERS = {
  format: undefined,
  items: [{ at: "", skipped: "it is a whole store: import it on its own" }],
};

/** A file's items are all lessons or all memories, and a batch of them goes to one place. */
function* batchesOf(items: readonly Sendable[], options: MoveOptions): Generator<Sendable[]> {
  const places = new Map<string, Sendable[]>();
  for (const item of items) {
    const place = JSON.stringify(placeOf(item, options));
    if (!places.get(place)?.push(item)) places.set(place, [item]);
  }
  for (const group of places.values()) {
    let [batch, characters] = [[] as Sendable[], 0];
    for (const item of group) {
      batch.push(item);
      characters += JSON.stringify(item).length;
      if (batch.length < BATCH_ITEMS && characters < BATCH_CHARACTERS && item !== group.at(-1)) continue;
      yield batch;
      [batch, characters] = [[], 0];
    }
  }
}

/** What mem0 knows about a user is theirs in every project, and not of the folder where the import happens to run. */
function placeOf(item: Sendable, { project }: MoveOptions): { project?: string; cwd?: string } {
  const name = project ?? ("memory" in item ? item.app : undefined);
  if (name !== undefined) return { project: name };
  return "memory" in item && (item.memory.user_id ?? item.memory.agent_id) ? {} : { cwd: process.cwd() };
}

/** One item past a limit gets its whole batch refused, so that is halved until the item stands alone. */
async function sendWhatFits(memory: Operations, batch: Sendable[], options: MoveOptions): Promise<Sent> {
  try {
    return await send(memory, batch, options);
  } catch (error) {
    if (!(error instanceof HardwonError && error.code === "too_large")) throw error;
    if (batch.length === 1) return { results: [{ outcome: "invalid", reason: error.message }] };
    const middle = Math.ceil(batch.length / 2);
    const first = await sendWhatFits(memory, batch.slice(0, middle), options);
    const second = await sendWhatFits(memory, batch.slice(middle), options);
    const warnings = [first, second].flatMap((sent) => sent.warnings ?? []);
    return { ...first, ...second, results: [...first.results, ...second.results], warnings };
  }
}

function send(memory: Operations, batch: Sendable[], options: MoveOptions): Promise<Sent> {
  const first = batch[0] as Sendable;
  const call = { ...placeOf(first, options), dry_run: options.dryRun };
  const items = batch.map((item) => ("lesson" in item ? item.lesson : item.memory));
  return "lesson" in first
    ? memory.lessonImport({ ...call, lessons: items })
    : memory.memoryImport({ ...call, source: "mem0", memories: items });
}

function tally(report: ImportReport, path: string, item: Sendable, { outcome, ...rest }: Arrival): void {
  if (outcome === "known") report.duplicates++;
  else if (outcome === "added" && "memory" in item) report.memories++;
  else {
    const list = { added: report.candidates, rejected: report.rejected, invalid: report.skipped }[outcome];
    list.push({ ...named(path, item), ...rest });
    report.lessons = report.candidates.length;
  }
}

function named(path: string, item: Item): Named {
  const title = "lesson" in item ? item.lesson.title : "memory" in item ? item.memory.text : undefined;
  return {
    path,
    ...(item.at && { at: item.at }),
    ...(typeof title === "string" && { title: excerpt(maskSecrets(title), 200) }),
  };
}
