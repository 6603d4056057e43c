import type { Context } from "../../core/context.ts";
import type { FactLink } from "../../core/records/fact.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { reopenByHand } from "../../memory/index.ts";
import { takeStep } from "../lifecycle/at-gate.ts";
import { closeBranch, openBranch } from "../lifecycle/patch-branch.ts";
import { failedChecks } from "../rules/release-policy.ts";

/** How a decision found one record and how it left it. */
export interface Change<State = unknown> {
  id: string;
  before: State;
  after: State;
}

/** The first and last sequence numbers of the audit events that a decision wrote. */
export type AuditSpan = [first: number, last: number];

/** A kind of record that decisions are about. Its state is plain JSON. */
interface Subject<State = unknown> {
  read(context: Context, id: string): Promise<State>;
  /** Whether nothing has happened to it since that an undo would overrule. */
  isAsLeft(change: Change<State>, now: State): boolean;
  putBack(context: Context, change: Change<State>, undoes: AuditSpan): Promise<void>;
}

/** The fields of a version that a maintainer's step can change. */
const STANDING = [
  "status",
  "release_id",
  "released_at",
  "verified_at",
  "expires_at",
  "canary_share",
  "proven",
  "displaced",
  "tally",
  "flags",
] as const;

type Standing = Pick<StoredLesson, "version" | (typeof STANDING)[number]> & { failed: string[] };

/** All of a lesson's versions, since a step on one displaces or brings back others. */
const lesson: Subject<Standing[]> = {
  read: async ({ store }, id) => (await store.lessons.versions(id)).map(standingOf),

  isAsLeft: ({ after }, now) =>
    now.every((current) => {
      const left = after.find(({ version }) => version === current.version);
      return left ? isSame(placeOf(left), placeOf(current)) : current.release_id === null;
    }),

  async putBack(context, { id, before, after }, undoes) {
    for (const current of await context.store.lessons.versions(id)) {
      const [was, left] = [before, after].map((all) => all.find((one) => one.version === current.version));
      if (!was || !left || isSame(was, left)) continue;
      const restored = await takeStep(context, "lesson_undone", asItWas(current, was, left), { undoes });
      if (restored.kind !== "patch" || isReleased(restored) === isReleased(current)) continue;
      if (!isReleased(restored)) await closeBranch(context, restored);
      else if (!restored.branch) await openBranch(context, restored);
    }
  },
};

function standingOf(stored: StoredLesson): Standing {
  const fields = Object.fromEntries(STANDING.map((field) => [field, stored[field]]));
  return { ...fields, version: stored.version, failed: failedChecks(stored) } as Standing;
}

function placeOf({ status, release_id, failed }: Standing): unknown {
  return [status, release_id, failed];
}

/** Only what the decision changed goes back. Flags raised since, and the outcomes of a release that goes on, stay. */
function asItWas(current: StoredLesson, was: Standing, left: Standing): StoredLesson {
  const changed = STANDING.filter((field) => !isSame(was[field], left[field]));
  const known = new Set([...was.flags, ...left.flags].map(({ code }) => code));
  const { proof, ...counts } = current.tally;
  return {
    ...current,
    ...Object.fromEntries(changed.map((field) => [field, was[field]])),
    flags: [...was.flags, ...current.flags.filter(({ code }) => !known.has(code))],
    tally: was.release_id === left.release_id ? { ...counts, proof: was.tally.proof } : was.tally,
  };
}

/** The links between a memory's facts and their rivals. */
const conflict: Subject<FactLink[]> = {
  async read({ store }, id) {
    return store.facts.linksOf((await store.facts.of([id])).map(({ memory_id }) => memory_id));
  },

  isAsLeft: (change, now) => settledIn(change).every((link) => now.some((other) => isSame(link, other))),

  async putBack({ store, now }, change, undoes) {
    const at = now().toISOString();
    for (const { older_id, newer_id, kind } of settledIn(change)) {
      const link = { older_id, newer_id, kind, stands: "undecided" as const };
      await store.facts.link([{ ...link, decided_at: at }]);
      const payload = { ...link, undoes };
      await store.audit.append({ at, action: "conflict_reopened", subject_id: newer_id, payload });
    }
  },
};

function settledIn({ before, after }: Change<FactLink[]>): FactLink[] {
  return after.filter((link) => !before.some((other) => isSame(link, other)));
}

/** What closed an open item: `null` while it is open. */
const item: Subject<{ by: "hand" | "evidence"; at: string | null; evidence_id: string | null } | null> = {
  async read({ store }, id) {
    const [found] = await store.summaries.openItems({ ids: [id] });
    return found?.closed_by
      ? { by: found.closed_by, at: found.closed_at, evidence_id: found.evidence_id }
      : null;
  },

  isAsLeft: ({ after }, now) => isSame(after, now),

  putBack: (context, { id, before }) => reopenByHand(context, id, before?.evidence_id ?? null),
};

export type SubjectName = "lesson" | "conflict" | "item";

export const SUBJECTS: Record<SubjectName, Subject> = { lesson, conflict, item };

export function isSame(first: unknown, second: unknown): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}

/** The versions that a decision changed, as they stand now. */
export async function versionsChangedBy(
  { store }: Context,
  { changes }: { changes: readonly (Change & { subject: SubjectName })[] },
): Promise<StoredLesson[]> {
  const versions: StoredLesson[] = [];
  for (const change of changes.filter(({ subject }) => subject === "lesson")) {
    const { id, before, after } = change as Change<Standing[]>;
    const changed = after.filter((left) => !before.some((was) => isSame(was, left)));
    const current = await store.lessons.versions(id);
    versions.push(...current.filter(({ version }) => changed.some((one) => one.version === version)));
  }
  return versions;
}
