import { attemptsOf } from "../../calls/index.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import type { Case, Verdict } from "../../core/records/case.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { fileVerdicts } from "../../memory/index.ts";
import { casesOfRun } from "./cases-of-run.ts";

/** What the runs that are new, or have grown, bear on. */
export interface News {
  /** The programs that they called, by project. */
  programs: Map<string | null, Set<string>>;
  /** The judgements on them. */
  verdicts: Verdict[];
  run_ids: Set<string>;
  /** The newest revision among them. */
  revision: number;
}

const READ_UP_TO = "cases.revision";

/**
 * Stores the cases of each run that changed since the last `markAsLearned`. That comes only once the lessons
 * are proposed, so after a crash the same runs are read again, to the same effect.
 */
export async function readNewRuns(context: Context, filter: OwnerFilter): Promise<News> {
  const { state, runs } = context.store;
  const marks = await Promise.all([state.get<number>(READ_UP_TO), state.get<number>(markOf(filter))]);
  const since = Math.max(...marks.map((mark) => mark ?? 0));
  const changed = await runs.changedSince(since, filter);
  const programs: News["programs"] = new Map();
  const verdicts: Verdict[] = [];
  for (const [index, run] of changed.entries()) {
    const called = programs.get(run.project_id) ?? new Set();
    const stored = await storeCases(context, run);
    for (const { program } of stored.cases) called.add(program);
    verdicts.push(...stored.verdicts);
    programs.set(run.project_id, called);
    context.progress({ label: "Finding failures and fixes", done: index + 1, total: changed.length });
  }
  return {
    programs,
    verdicts,
    run_ids: new Set(changed.map(({ id }) => id)),
    revision: changed.at(-1)?.revision ?? since,
  };
}

/** Progress is kept for the store and for each project. Reading one user's or session's runs proves neither. */
export async function markAsLearned(
  context: Context,
  filter: OwnerFilter,
  { revision, run_ids }: News,
): Promise<void> {
  if (run_ids.size === 0 || (filter.user_id ?? filter.agent_id ?? filter.session_id) !== undefined) return;
  await context.store.state.set(markOf(filter), revision);
}

function markOf({ project_id }: OwnerFilter): string {
  return project_id === undefined ? READ_UP_TO : `${READ_UP_TO}:${project_id}`;
}

function storeCases(context: Context, run: RecordedRun): Promise<{ cases: Case[]; verdicts: Verdict[] }> {
  return inTransaction(context, async (inner) => {
    const { store } = inner;
    await store.lock(`cases:${run.id}`);
    const attempts = attemptsOf(await store.runs.steps(run.id));
    const cases = casesOfRun(run, attempts);
    const verdicts = await fileVerdicts(inner, run, attempts);
    await store.cases.replace(run.id, cases, verdicts);
    await store.derivations.add(
      [...cases, ...verdicts].flatMap((item) =>
        memoriesOf(item).map((source_id) => ({ derived_id: item.id, source_id })),
      ),
    );
    return { cases, verdicts };
  });
}

function memoriesOf(item: Case | Verdict): string[] {
  if (!("fix" in item) || !item.fix) return [item.memory_id];
  return [item.memory_id, item.fix.memory_id, ...item.fix.parts.flatMap(({ memory_id }) => memory_id ?? [])];
}
