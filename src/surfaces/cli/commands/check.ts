import { resolve } from "node:path";
import { entriesOf } from "../../../adapters/exchange/export-release.ts";
import { MEGABYTE, readTextFile } from "../../../adapters/files/read-text-file.ts";
import { type Checkout, openCheckout } from "../../../adapters/git/checkout.ts";
import { cleanText } from "../../../core/clean-text.ts";
import type { Holding } from "../../../core/records/reports.ts";
import { count, excerpt } from "../../../core/wording.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { withMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { FAILURE, printResult } from "../output.ts";
import { readStdin } from "../terminal.ts";

interface CheckOptions extends GlobalOptions {
  cwd?: string;
  project?: string;
}

type Checked = Holding & { id: string; version?: number | undefined; title: string };
type Finding = Omit<Checked, "verdict" | "files">;
type Report = { checked: number; holding: number } & Record<keyof typeof HEADINGS, Finding[]>;

const LONGEST_FILE = 256 * MEGABYTE;

const HEADINGS = {
  stale: "No longer hold",
  unknown: "Can't be told from this checkout",
  elsewhere: "Meant for another machine, branch or kind of project",
};

export async function runCheck(file: string | undefined, options: CheckOptions): Promise<void> {
  const cwd = resolve(options.cwd ?? ".");
  const lessons = file === undefined ? undefined : entriesOf({ path: file, text: await readLessons(file) });
  const checkout = await openCheckout(cwd);
  const store = lessons ? { ...options, db: ":memory:" } : options;

  const { checked, warnings } = await withMemory(store, { role: "reader" }, async (memory) => {
    const check = (folder: string): ReturnType<Operations["lessonCheck"]> =>
      memory.lessonCheck({ cwd: folder, project: options.project, lessons });
    const { lessons: here, warnings } = await check(cwd);
    return { checked: await inAnyPackage(here, checkout, check), warnings };
  });
  const report = reportOn(await Promise.all(checked.map((lesson) => withFiles(lesson, checkout))));
  printResult({ ...report, warnings }, render, options);
  if (report.stale.length > 0) process.exitCode = FAILURE;
}

function readLessons(file: string): Promise<string> {
  return file === "-" ? readStdin() : readTextFile(file, LONGEST_FILE);
}

/** In a monorepo, a lesson holds as long as it does in one of the packages. */
async function inAnyPackage(
  lessons: Checked[],
  { packages }: Checkout,
  check: (folder: string) => Promise<{ lessons: Checked[] }>,
): Promise<Checked[]> {
  let best = lessons;
  for (const folder of packages) {
    if (best.every(({ verdict }) => verdict === "holds")) break;
    const holding = (await check(folder)).lessons.filter(({ verdict }) => verdict === "holds");
    best = best.map(
      (lesson) => holding.find(({ id, version }) => id === lesson.id && version === lesson.version) ?? lesson,
    );
  }
  return best;
}

async function withFiles(lesson: Checked, checkout: Checkout): Promise<Checked> {
  let { verdict, reasons } = lesson;
  for (const path of lesson.files) {
    const fate = await checkout.fateOf(path);
    if (fate === "fine") continue;
    reasons = [
      ...reasons,
      `names ${path}, which ${fate === "gone" ? "is gone" : "is not here and may never have been"}`,
    ];
    if (fate === "gone") verdict = "stale";
    else if (verdict === "holds") verdict = "unknown";
  }
  return { ...lesson, verdict, reasons };
}

function reportOn(lessons: Checked[]): Report {
  const that = (wanted: Holding["verdict"]): Finding[] =>
    lessons.filter(({ verdict }) => verdict === wanted).map(({ verdict, files, ...finding }) => finding);
  const [stale, unknown, elsewhere] = [that("stale"), that("unknown"), that("elsewhere")];
  return { checked: lessons.length, holding: that("holds").length, stale, unknown, elsewhere };
}

function render(report: Report): string {
  const { checked, holding, stale } = report;
  if (checked === 0) return "There are no released lessons to check.";
  const sections = Object.entries(HEADINGS).flatMap(([verdict, heading]) => {
    const lines = report[verdict as keyof typeof HEADINGS].flatMap(({ id, title, reasons }) => [
      `  ${id}  ${excerpt(title, 100)}`,
      ...reasons.map((reason) => `    ${excerpt(reason, 300)}`),
    ]);
    return lines.length > 0 ? [`${heading}:`, ...lines] : [];
  });
  const next = stale.length > 0 ? " Edit each stale one, or take it back with hardwon rollback." : "";
  const others = (["unknown", "elsewhere"] as const).flatMap((verdict) =>
    report[verdict].length > 0 ? `${report[verdict].length} ${verdict}` : [],
  );
  const tally = [`${holding} holding`, `${stale.length} stale`, ...others].join(", ");
  return cleanText([...sections, `Checked ${count(checked, "lesson")}: ${tally}.${next}`].join("\n"));
}
