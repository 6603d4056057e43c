import {
  fits,
  type Invocation,
  isCosmetic,
  isFlag,
  isShell,
  readCall,
  toolInvocation,
} from "../../calls/index.ts";
import type { StoreReader } from "../../core/ports/store.ts";
import type { Case, Failure, FixPart, Situated, Success } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { CallPattern, Trigger } from "../../core/records/lesson-content.ts";
import { type RecordedRun, wasJudgedWrong } from "../../core/records/run.ts";

/** Something has to happen in this many sessions before it is a lesson. */
export const RECURRING = 2;
/** "Hardly ever" is at most once in this many sessions. */
const HARDLY_EVER = 10;

type InSession = Pick<Case, "session_id">;

const invocations = new WeakMap<object, Invocation>();

/** The invocation that a case or a fix is about. Words that are no command without their wrapper match nothing. */
export function invocationOf({ call }: Pick<Case, "call">): Invocation {
  const invocation = invocations.get(call) ?? readCall(call).at(-1) ?? toolInvocation("", {});
  invocations.set(call, invocation);
  return invocation;
}

export function sessionsOf(cases: readonly InSession[]): number {
  return new Set(cases.map(({ session_id }) => session_id)).size;
}

export function areFlukes(exceptions: readonly InSession[], rule: readonly InSession[]): boolean {
  return sessionsOf(exceptions) * HARDLY_EVER <= sessionsOf(exceptions) + sessionsOf(rule);
}

/** The successes that didn't come after one of `preparations` in their session, and so owe nothing to them. */
export function unaided<S extends Success>(
  successes: readonly S[],
  preparations: readonly CallPattern[],
): S[] {
  const prepared = new Set<string>();
  return successes.filter((success) => {
    if (preparations.some((step) => fits(step, invocationOf(success)))) prepared.add(success.session_id);
    return !prepared.has(success.session_id);
  });
}

/** The calls that carry out a fix, and those among them that are steps of their own. */
export function patternsOf(parts: readonly FixPart[]): Required<Pick<Trigger, "remedies" | "preparations">> {
  const patterns = (chosen: readonly FixPart[]): CallPattern[] =>
    chosen.flatMap(({ pattern }) => pattern ?? []);
  return {
    remedies: patterns(parts),
    preparations: patterns(parts.filter(({ kind }) => kind === "prepare")),
  };
}

/**
 * What tells apart two parts that share a key: `PYTHONPATH=src` from `PYTHONPATH=lib`, or the options of a preparing
 * step. Empty if there is nothing. A key that names a notation stands for any value in it.
 */
export function choiceOf({ kind, key, text, call }: FixPart): string {
  if (kind === "add") return key.includes("~") ? "" : text;
  const invocation = kind === "prepare" && call ? invocationOf({ call }) : undefined;
  if (!invocation || !isShell(invocation)) return "";
  const settings = Object.entries(invocation.settings).map(([name, value]) => `${name}=${value}`);
  return [...settings, ...invocation.args.filter((arg) => isFlag(arg) && !isCosmetic(arg))].sort().join(" ");
}

export function withValue(part: FixPart): string {
  const choice = choiceOf(part);
  return choice === "" ? part.key : `${part.key} as ${choice}`;
}

export function hasPart({ fix }: Failure, key: string): boolean {
  return fix?.parts.some((part) => part.key === key) ?? false;
}

/** Lists under each key, in order of first appearance. An item may have several keys. */
export function groupBy<T>(items: readonly T[], keysOf: (item: T) => readonly string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      const group = groups.get(key) ?? [];
      group.push(item);
      groups.set(key, group);
    }
  }
  return groups;
}

/** What every one of the lists holds, in the order of the first. */
export function common(lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists[0])].filter((item) => lists.every((list) => list.includes(item)));
}

/** Gives each case the environment and the verdict of its run. A run that was judged wrong has fixed nothing. */
export async function situate<C extends Case>(
  { store }: { store: StoreReader },
  cases: readonly C[],
): Promise<Situated<C>[]> {
  const runs = await store.runs.get([...new Set(cases.map(({ run_id }) => run_id))]);
  const known = new Map(
    runs.map((run) => [run.id, { environment: environmentOf(run), outcome: run.outcome }]),
  );
  return cases.map((item) => {
    const run = known.get(item.run_id);
    return { ...item, environment: {}, ...run, ...(wasJudgedWrong(run?.outcome) && { fix: undefined }) };
  });
}

export function environmentOf({ environment, project }: RecordedRun): Environment {
  return { ...environment, ...(project !== null && { project }) };
}
