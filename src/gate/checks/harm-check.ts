import { isDeepStrictEqual } from "node:util";
import {
  describeHarm,
  type Harm,
  harmOf,
  harmOfChange,
  type ProjectEvidence,
  worst,
} from "../../calls/index.ts";
import { isAbsolutePath } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { Failure, FixPart, Situated } from "../../core/records/case.ts";
import type { Finding } from "../../core/records/lesson.ts";
import { SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { situate } from "../../memory/index.ts";

/** How the rules word a step that does something: "Run `make` in `api`", or "Run it with `-j`: `make -j`". */
const ORDER =
  /^(Run|Call|Edit|Create|Write the output of) (?:it .*?: (?=`))?(`+) ?(.+?) ?\2(?: (in|to) `([^`]+)`)?/s;
/** What npm, pnpm and their like print before they run a script: "> shop@1.0.0 build", then "> tsc". */
const ECHOED_SCRIPT = /^> (?:\S*@\S* )?([\w:.-]+)(?: \S+)?\n> (.+)$/gm;

/**
 * Why a derived lesson's advice is not known to be harmless, if it isn't. A fix is judged by the recorded calls, which
 * are whole and show what was changed. Any other lesson is judged by its steps. The message quotes nothing, since an
 * agent may read it.
 */
export async function harmCheck(context: Context, lesson: StoredLesson): Promise<Finding | undefined> {
  const { store } = context;
  const cited = lesson.sources.flatMap(({ shows, memory_id }) => (shows === "failure" && memory_id) || []);
  const failures = lesson.trigger?.signatures.length ? await store.cases.failuresAt(cited) : [];
  const cured = (await situate(context, failures)).filter(
    ({ fix }) => fix && (lesson.kind === "playbook" || fix.parts.some((part) => isAdvised(lesson, part))),
  );
  const project = lesson.project_id === null ? undefined : await store.projects.get(lesson.project_id);
  const roots = project?.aliases.filter(isAbsolutePath) ?? [];

  const harms = cured.length > 0 ? [] : (lesson.steps ?? []).map((step) => harmOfStep(step, roots));
  for (const failure of cured) harms.push(await harmOfFix(context, lesson, failure, roots));
  const harm = worst(harms);
  return harm && { code: "harm", message: `What it advises ${describeHarm(harm.kind)}.`, quote: harm.reason };
}

/** Whatever else the session did on the way, such as editing a file, is no part of the lesson. */
export function isAdvised({ trigger, steps = [] }: StoredLesson, { pattern, text, file }: FixPart): boolean {
  const isRemedy = trigger?.remedies?.some((remedy) => isDeepStrictEqual(remedy, pattern));
  return isRemedy || steps.some((step) => step.includes(file ?? text));
}

async function harmOfFix(
  { store }: Context,
  lesson: StoredLesson,
  { call, fix, memory_id, environment }: Situated<Failure>,
  roots: readonly string[],
): Promise<Harm | undefined> {
  if (!fix) return undefined;
  const preparing = fix.parts.filter((part) => isAdvised(lesson, part));
  const steps = await store.memories.get([
    memory_id,
    fix.memory_id,
    ...preparing.flatMap((part) => part.memory_id ?? []),
  ]);
  const echoes = steps.flatMap(({ text }) => [...text.matchAll(ECHOED_SCRIPT)]);
  const evidence = { environment, scripts: Object.fromEntries(echoes.map(([, name, body]) => [name, body])) };
  const error = steps.find(({ id }) => id === memory_id)?.text ?? "";
  return inAnyOf(roots, (root) =>
    worst([
      ...preparing.map((part) => harmOfPreparing(part, { ...evidence, root })),
      harmOfChange({ failed: call, fixed: fix.call, error }, { ...evidence, root }),
    ]),
  );
}

function harmOfPreparing({ kind, call, file, text }: FixPart, evidence: ProjectEvidence): Harm | undefined {
  if (call) return harmOf(call, evidence);
  if (kind !== "prepare") return undefined;
  const writing = file === undefined ? undefined : harmOf(edit(file, text), evidence);
  return worst([writing, harmOf(shell(text), evidence)]);
}

function harmOfStep(step: string, roots: readonly string[]): Harm | undefined {
  const call = callIn(step);
  return call && inAnyOf(roots, (root) => harmOf(call, { root }));
}

function callIn(step: string): ToolCall | undefined {
  const [, verb, , quoted = "", preposition, path] = ORDER.exec(step) ?? [];
  const code = quoted.replace(/<[\w.]+>/g, "value");
  if (verb === undefined) return undefined;
  if (verb === "Call") return { tool: code.replace(/ .*/s, ""), input: {} };
  if (verb === "Edit" || verb === "Create") return edit(code, "");
  if (preposition === "in") return shell(`cd '${path}' && ${code}`);
  return shell(preposition === "to" ? `${code} > '${path}'` : code);
}

/** A project may be checked out in several folders, and a path within any of them is its own. */
function inAnyOf(roots: readonly string[], judge: (root?: string) => Harm | undefined): Harm | undefined {
  const harms = roots.length === 0 ? [judge()] : roots.map((root) => judge(root));
  return harms.includes(undefined) ? undefined : harms[0];
}

function shell(command: string): ToolCall {
  return { tool: SHELL_TOOL, input: { command } };
}

function edit(file_path: string, content: string): ToolCall {
  return { tool: "write", input: { file_path, content } };
}
