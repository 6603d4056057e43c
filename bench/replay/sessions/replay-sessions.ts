import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../../src/core/digest.ts";
import type { Step } from "../../../src/core/records/run.ts";
import { excerpt, percent } from "../../../src/core/wording.ts";
import { type Adviser, hardwon, similarError } from "./advisers.ts";
import { type LessonLabel, loadLabels, loadSession } from "./load-sessions.ts";

interface Options {
  /** The default is every project that has labels. */
  projects: string[] | undefined;
  /** Only each project's first so many sessions. */
  sessions: number;
  /** How many pieces of Hardwon's advice to print, drawn by `seed`. */
  sample: number;
  seed: string;
  /** A folder in which to leave each project's store. */
  keep: string | undefined;
  /** Print what Hardwon missed, and its noise. */
  verbose: boolean;
}

/** One thing that is scored: whether an arm answered a failure, or found a lesson. */
interface Mark {
  arm: string;
  project: string;
  row: keyof typeof ROWS;
  hit: boolean;
  about: string;
}

interface Replayed {
  marks: Mark[];
  /** Hardwon's advice, each with the failure that drew it. */
  advice: string[];
}

const ROWS = {
  repeat: "repeated failures answered",
  fix: "known fixes given",
  new: "new failures answered (noise)",
  preference: "standing instructions proposed",
  knowhow: "know-how in the briefing",
};
const HARDWON = "Hardwon";

/** Replays each project's sessions in order, asking about a session's failures before it is learned from. */
export async function replaySessions(folder: string, options: Options): Promise<void> {
  const labels = loadLabels(folder);
  const known = [...new Set(labels.failures.map(({ session }) => session.split("/")[0] ?? ""))];
  const unknown = options.projects?.find((project) => !known.includes(project));
  if (unknown !== undefined)
    throw new Error(`There is no project ${unknown}. There are: ${known.join(", ")}.`);

  const all: Replayed = { marks: [], advice: [] };
  for (const project of options.projects ?? known) {
    const { marks, advice } = await replayProject(folder, project, labels, options);
    printTable(project, marks);
    all.marks.push(...marks);
    all.advice.push(...advice);
  }
  if ((options.projects ?? known).length > 1) printTable("All projects", all.marks);

  for (const { arm, row, hit, about } of options.verbose ? all.marks : [])
    if (arm === HARDWON && hit === (row === "new"))
      console.log(`${hit ? "noise" : `missed ${row}`}: ${about}`);
  const drawn = all.advice.map((text) => ({ text, lot: digest([options.seed, text.split("\n")[0]]) }));
  for (const { text } of drawn.sort((a, b) => a.lot.localeCompare(b.lot)).slice(0, options.sample))
    console.log(`\n=== ${text}`);
}

async function replayProject(
  folder: string,
  project: string,
  { failures, lessons }: ReturnType<typeof loadLabels>,
  { sessions, keep, verbose }: Options,
): Promise<Replayed> {
  const arms: Record<string, Adviser> = {
    [HARDWON]: await hardwon(project, storeIn(keep, project)),
    "Similar error": similarError(),
  };
  const { marks, advice }: Replayed = { marks: [], advice: [] };
  const files = readdirSync(join(folder, project)).sort().slice(0, sessions);
  for (const name of files.map((file) => `${project}/${file}`)) {
    const session = await loadSession(join(folder, name));
    const labelled = failures.filter((failure) => failure.session === name);
    const fixes = lessons.filter((lesson) => lesson.session === name);
    for (const line of new Set([...labelled, ...fixes].map((label) => label.line ?? 0))) {
      const step = session.stepAt(line);
      const kind = labelled.find((failure) => failure.line === line)?.class;
      const place = `${name}:${line} ${step ? describe(step) : "(no step was read there)"}`;
      for (const [arm, adviser] of Object.entries(arms)) {
        const text = step ? await adviser.advise(step) : "";
        if (arm === HARDWON && text !== "") advice.push(`${place}\n${text}`);
        if (kind === "repeat" || kind === "new")
          marks.push({ arm, project, row: kind, hit: text !== "", about: place });
        for (const fix of fixes.filter((each) => each.line === line))
          marks.push({
            arm,
            project,
            row: "fix",
            hit: holds(withoutEcho(text, step), fix),
            about: `${fix.lesson} at ${place}\n${text}`,
          });
      }
    }
    for (const adviser of Object.values(arms)) await adviser.learn(session);
  }

  for (const [arm, adviser] of Object.entries(arms)) {
    const { rules, briefing } = await adviser.finish();
    for (const label of lessons.filter((each) => each.project === project)) {
      const { kind: row, lesson: about } = label;
      if (row === "preference" || row === "knowhow")
        marks.push({
          arm,
          project,
          row,
          hit: holds(row === "knowhow" ? briefing : rules.join("\n"), label),
          about,
        });
    }
    if (arm !== HARDWON) continue;
    console.log(
      `\n${project}: ${files.length} sessions, ${((100 * rules.length) / files.length).toFixed(1)} rules proposed for each 100`,
    );
    if (verbose) console.log([briefing, ...rules.map((rule) => `rule: ${excerpt(rule, 200)}`)].join("\n"));
  }
  return { marks, advice };
}

function storeIn(folder: string | undefined, project: string): string {
  if (folder === undefined) return ":memory:";
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `${project}.db`);
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
  return path;
}

function holds(text: string, { expect }: LessonLabel): boolean {
  return expect.some((words) => text.includes(words));
}

/** Advice earns nothing by a line that only repeats the error. */
function withoutEcho(advice: string, step: Step | undefined): string {
  const isEcho = (line: string): boolean =>
    line.startsWith("Error: ") || (step?.output.includes(line.trim()) ?? false);
  return advice
    .split("\n")
    .filter((line) => !isEcho(line))
    .join("\n");
}

function describe({ tool, input, output }: Step): string {
  const telling = output.split("\n").filter((line) => !/^\S+ (?:\$|Finished)|^(?:ok|\?)\s/.test(line));
  return `${tool} ${excerpt(JSON.stringify(input), 130)}\n  > ${excerpt(telling.join("\n"), 320)}`;
}

function printTable(title: string, marks: readonly Mark[]): void {
  const arms = [...new Set(marks.map(({ arm }) => arm))];
  const share = (row: string, arm: string): string => {
    const own = marks.filter((mark) => mark.row === row && mark.arm === arm);
    const hits = own.filter(({ hit }) => hit).length;
    return own.length === 0 ? "n/a" : `${hits} of ${own.length} (${percent(hits / own.length)})`;
  };
  console.log(`\n| ${title} | ${arms.join(" | ")} |\n|---|${"---|".repeat(arms.length)}`);
  for (const [row, name] of Object.entries(ROWS))
    console.log(`| ${name} | ${arms.map((arm) => share(row, arm)).join(" | ")} |`);
}
