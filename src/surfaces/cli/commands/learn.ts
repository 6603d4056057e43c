import { setFlagsFromString } from "node:v8";
import type { Warning } from "../../../core/errors.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import type { Overview } from "../../../core/records/overview.ts";
import { projectTitle } from "../../../core/records/overview-wording.ts";
import type { ReflectorName } from "../../../core/reflectors.ts";
import { count } from "../../../core/wording.ts";
import type { OutputOf } from "../../../operations/catalogue.ts";
import { transcriptImport } from "../../../operations/contracts/runs.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { withFreshMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { BAD_INPUT, printResult } from "../output.ts";
import { paint } from "../paint.ts";
import { showOverview } from "../show-overview.ts";
import { isInteractive } from "../terminal.ts";

interface LearnOptions extends GlobalOptions {
  project?: string;
  outcomes?: string;
  with?: ReflectorName;
}

/**
 * Learning runs some 1,500 functions and hundreds of patterns, each for a moment. Inlining them costs V8 more than it
 * saves, and so does compiling each pattern to bytecode before it compiles it to machine code.
 */
const V8_FLAGS = "--no-turbo-inlining --regexp-tier-up-ticks=0";

export async function runLearn(paths: string[], options: LearnOptions): Promise<void> {
  setFlagsFromString(V8_FLAGS);
  const learned = await withFreshMemory(options, { cwd: undefined }, (memory) =>
    learn(memory, paths, options),
  );
  const { learnWith, offerReflection } = await import("./learn-with.ts");
  const { isAnyHostConnected } = await import("../../setup/host-state.ts");
  if (!options.with) printResult(learned, (result) => showLearned(result, isAnyHostConnected()), options);
  else if (!options.json) printResult(learned, ({ imported }) => showImport(imported), options);

  const { runs, updated, duplicates, skipped } = learned.imported;
  if (paths.length > 0 && runs + updated + duplicates === 0 && skipped.length > 0)
    process.exitCode = BAD_INPUT;
  if (options.with) return learnWith(options.with, options.json ? learned : {}, options);
  const waiting = learned.lessons.filter(({ status }) => status === "candidate").length;
  if (waiting > 0 && isInteractive(options) && !options.yes) await offerReview(waiting, options);
  if (runs + updated + duplicates > 0) await offerReflection(options);
}

async function learn(
  memory: Operations,
  paths: string[],
  { project, outcomes }: LearnOptions,
): Promise<Learned> {
  const { warnings: ofImport = [], ...imported } = await memory.transcriptImport({
    paths: paths.length > 0 ? paths : undefined,
    project,
    outcomes,
  });
  const { warnings: ofLearning = [], dry_run, ...found } = await memory.memoryConsolidate({ project });
  const { lessons } = await memory.lessonList({ project });
  const { projects } = await memory.projectOverview({ project, limit: MOST_TROUBLES });
  const warnings = [...ofImport, ...ofLearning];
  return {
    imported,
    ...found,
    projects,
    lessons: lessons.filter(({ status }) => ["candidate", "canary", "active"].includes(status)),
    ...(warnings.length > 0 && { warnings }),
  };
}

async function offerReview(waiting: number, options: LearnOptions): Promise<void> {
  const [{ confirm }, { reviewSession }] = await Promise.all([
    import("@clack/prompts"),
    import("./review.ts"),
  ]);
  if ((await confirm({ message: `Review ${count(waiting, "waiting lesson")} now?` })) !== true) return;
  await withFreshMemory(options, { cwd: undefined }, (memory) => reviewSession(memory, options.project));
}

interface Learned extends Pick<OutputOf<"memory_consolidate">, "created" | "one_off_fixes" | "near_misses"> {
  imported: OutputOf<"transcript_import">;
  projects: Overview[];
  /** Those that are in use or wait for review, new or not. */
  lessons: Lesson[];
  warnings?: Warning[];
}

const MOST_PROJECTS = 3;
const MOST_TROUBLES = 10;
const MOST_SKIPS = 10;

function showLearned(learned: Learned, isConnected: boolean): string {
  const { imported, created, lessons } = learned;
  const isNew = ({ id }: Lesson): number => Number(created.some((lesson) => lesson.id === id));
  const ranked = lessons.toSorted((a, b) => isNew(b) - isNew(a) || b.evidence.length - a.evidence.length);
  const projects = learned.projects.filter(({ sessions }) => sessions > 0);
  const lessonsOf = ({ project }: Overview): Lesson[] => ranked.filter((each) => each.project === project);
  return [
    showImport(imported),
    ...projects.slice(0, MOST_PROJECTS).map((each) => showOverview(each, lessonsOf(each))),
    showOthers(projects.slice(MOST_PROJECTS)),
    ...(lessons.length === 0 ? [noLessons(imported), ...showLeftovers(learned)] : []),
    whatNext(learned, isConnected),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function showOthers(projects: readonly Overview[]): string | false {
  const lines = projects
    .filter(({ repeated_calls }) => repeated_calls > 0)
    .map(
      ({ project, sessions, repeated_calls }) =>
        `  ${projectTitle(project)}: ${count(sessions, "session")}, ${count(repeated_calls, "repeated failure")}`,
    );
  const heading = `${paint("bold", count(projects.length, "more project"))}: hardwon overview --all-projects`;
  return projects.length > 0 && [heading, ...lines].join("\n");
}

function showImport({ skipped, ...counts }: Learned["imported"]): string {
  const summary = transcriptImport.render({ ...counts, skipped: skipped.slice(0, MOST_SKIPS) });
  return skipped.length > MOST_SKIPS
    ? `${summary}\n${skipped.length - MOST_SKIPS} more were skipped; --json lists them all.`
    : summary;
}

function noLessons({ runs, updated, duplicates }: Learned["imported"]): string {
  return runs + updated + duplicates === 0
    ? "There was nothing to learn from. Name your transcripts: hardwon learn <files or folders>"
    : "No lesson yet: one takes the same mistake in two sessions of a project.";
}

function showLeftovers({ one_off_fixes, near_misses }: Learned): string[] {
  const where = (project: string | null): string =>
    project === null ? "" : paint("dim", ` (${projectTitle(project)})`);
  const fixes = one_off_fixes.map(
    ({ title, symptom, project }) => `  ${title}${where(project)}\n    ${symptom}`,
  );
  const misses = near_misses.map(
    ({ symptom, project, sessions, reason }) =>
      `  ${symptom}${where(project)}\n    In ${count(sessions, "session")}. ${reason}`,
  );
  return [
    fixes.length > 0 && [paint("bold", "One-off fixes, which a second session would make lessons"), ...fixes],
    misses.length > 0 && [paint("bold", "Near misses"), ...misses],
  ].flatMap((section) => (section ? [section.join("\n")] : []));
}

function whatNext({ lessons, created, projects }: Learned, isConnected: boolean): string {
  const waiting = lessons.filter(({ status }) => status === "candidate").length;
  const hasAdvice =
    waiting < lessons.length ||
    projects.some(({ precedents, know_how }) => precedents.fixes + know_how.length > 0);
  return [
    lessons.length > 0 && `${count(lessons.length, "lesson")}, ${created.length} new.`,
    waiting > 0 && `${count(waiting, "lesson waits", "lessons wait")} for your decision: hardwon review`,
    hasAdvice && !isConnected && "To have your agent told all this: hardwon init",
    hasAdvice && "To browse it: hardwon ui",
  ]
    .filter(Boolean)
    .join("\n");
}
