import type { Store } from "../core/ports/store.ts";
import type { Failure } from "../core/records/case.ts";
import type { LessonDraft } from "../core/records/lesson-content.ts";
import type { Viewer } from "../core/records/owner.ts";
import { termsIn } from "../text/index.ts";

/** Something that a draft may have taken words from. */
interface Witness {
  user_id: string | null;
  said: unknown;
}

type Ownership =
  /** It rests on one user's records, on no user's, or on several owners' with nothing of any one of them in it. */
  | { viewer: Viewer }
  /** It mixes these owners' words, so it can be nobody's. */
  | { mixes: (string | null)[] };

/**
 * Whose lesson a draft is. It is the user's whose records it was drawn from. Drawn from several owners' records, it
 * is everyone's only if it has no word that a single user supplied, such as her card's number.
 */
export async function ownerOfDraft(
  store: Store,
  draft: Pick<LessonDraft, "content" | "sources" | "project_id">,
): Promise<Ownership> {
  const witnesses = await witnessesOf(store, draft);
  const owners = [...new Set(witnesses.map(({ user_id }) => user_id))];
  if (owners.length <= 1) return { viewer: owners[0] ?? null };

  const suppliers = new Map<string, Set<string | null>>();
  for (const { user_id, said } of witnesses) {
    for (const term of termsIn(said)) suppliers.set(term, (suppliers.get(term) ?? new Set()).add(user_id));
  }
  const isPersonal = (term: string): boolean =>
    suppliers.get(term)?.size === 1 && !suppliers.get(term)?.has(null);
  return termsIn(draft.content).some(isPersonal) ? { mixes: owners } : { viewer: undefined };
}

/** What the draft cites, and the other failures on its topics: a learner reads them all, and cites only some. */
async function witnessesOf(
  { memories, cases, runs }: Store,
  { sources, project_id }: Pick<LessonDraft, "sources" | "project_id">,
): Promise<Witness[]> {
  const ids = sources.flatMap(({ memory_id }) => memory_id ?? []);
  const topics = new Set((await cases.failuresAt(ids)).map(({ topic }) => topic));
  const failures = await cases.failures({ project_id: project_id ?? undefined }, [...topics]);
  const judged = await cases.verdictsAt(ids);
  const behind = await runs.get([...new Set([...failures, ...judged].map(({ run_id }) => run_id))]);
  const users = new Map(behind.map(({ id, user_id }) => [id, user_id]));
  return [
    ...(await memories.get(ids)).map(({ user_id, text }) => ({ user_id, said: [user_id, text] })),
    ...failures.map((failure) => ({ user_id: users.get(failure.run_id) ?? null, said: wordsOf(failure) })),
    ...behind.map(({ user_id, environment, task_class, approach }) => ({
      user_id,
      said: [environment, task_class, approach],
    })),
  ];
}

function wordsOf({ call, error, fix }: Failure): unknown {
  return [call, error.line, fix?.call, fix?.parts.map(({ text }) => text)];
}
