import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { type AuditSpan, type Change, isSame, SUBJECTS, type SubjectName } from "./subjects.ts";

// A decision is whatever a maintainer does in one transaction. Its records are read before and after, so a step
// needs no inverse of its own. The audit log is the lasting record; this history only serves undo and retries.

const HISTORY = "decisions";
/** The history keeps the latest decisions that together changed so many records, and always the very latest. */
const MOST_CHANGES = 300;

export interface Target {
  subject: SubjectName;
  id: string;
}

export interface Decision {
  id: string;
  /** The actor's name. */
  by: string;
  /** The caller's own name for it, by which a retry is known. */
  key?: string | undefined;
  events: AuditSpan;
  changes: (Change & Target)[];
  undone?: true;
}

/**
 * Runs `work` atomically, and remembers what it did to `targets` so that it can be undone. There is no `decision`
 * if nothing changed, or if the actor is no maintainer and so could not undo it.
 */
export async function decideOn<Result>(
  outer: Context,
  { targets, key }: { targets: readonly Target[]; key?: string | undefined },
  work: (context: Context) => Promise<Result>,
): Promise<{ result: Result; decision?: Decision }> {
  await expireDue(outer);
  return atGate(outer, async (context) => {
    if (context.actor.role !== "maintainer") return { result: await work(context) };
    const distinct = [...new Map(targets.map((target) => [target.id, target])).values()];
    const found = [];
    for (const { subject, id } of distinct)
      found.push({ subject, id, before: await SUBJECTS[subject].read(context, id) });
    const first = (await lastEvent(context)) + 1;

    const result = await work(context);

    const changes: Decision["changes"] = [];
    for (const one of found) {
      const after = await SUBJECTS[one.subject].read(context, one.id);
      if (!isSame(one.before, after)) changes.push({ ...one, after });
    }
    if (changes.length === 0) return { result };
    const events: AuditSpan = [first, await lastEvent(context)];
    const decision = { id: newId("dec"), by: context.actor.name, key, events, changes };
    await context.store.state.set(HISTORY, trimmed([decision, ...(await decisionHistory(context))]));
    return { result, decision };
  });
}

/** Newest first. */
export async function decisionHistory({ store }: Context): Promise<Decision[]> {
  return (await store.state.get<Decision[]>(HISTORY)) ?? [];
}

/**
 * Takes back the decision `id`, or else the actor's latest that stands. It is all or nothing: `conflict` if any of
 * its records has moved on. Undoing it again changes nothing. `allow` throws for a record that is out of reach.
 */
export function undoDecision(
  outer: Context,
  id: string | undefined,
  allow: (context: Context, target: Target) => Promise<unknown>,
): Promise<Decision> {
  return atGate(outer, async (context) => {
    const history = await decisionHistory(context);
    const decision = history.find((one) =>
      id === undefined ? one.by === context.actor.name && !one.undone : one.id === id,
    );
    if (!decision) throw nothingToUndo(id);
    for (const change of decision.changes) await allow(context, change);
    if (decision.undone) return decision;

    for (const change of decision.changes) {
      const subject = SUBJECTS[change.subject];
      if (!subject.isAsLeft(change, await subject.read(context, change.id))) throw movedOn(change);
    }
    for (const change of decision.changes)
      await SUBJECTS[change.subject].putBack(context, change, decision.events);
    decision.undone = true;
    await context.store.state.set(HISTORY, history);
    return decision;
  });
}

/** For erasure and retraction: an undo must not bring back a flag's words, or a lesson whose evidence went. */
export async function dropDecisions(context: Context): Promise<void> {
  if ((await decisionHistory(context)).length > 0) await context.store.state.set(HISTORY, []);
}

async function lastEvent({ store }: Context): Promise<number> {
  return (await store.audit.list({ limit: 1 }))[0]?.sequence ?? 0;
}

function trimmed(history: readonly Decision[]): Decision[] {
  let total = 0;
  return history.filter(({ changes }, index) => {
    total += changes.length;
    return index === 0 || total <= MOST_CHANGES;
  });
}

function nothingToUndo(id: string | undefined): HardwonError {
  return new HardwonError(
    "not_found",
    id === undefined ? "You have no decision to undo." : "That decision can no longer be undone.",
    "Only recent decisions are kept, and none from before an erasure or a retraction.",
  );
}

function movedOn({ subject, id }: Target): HardwonError {
  return new HardwonError(
    "conflict",
    `Nothing was undone, because the ${subject} has changed since (${id}).`,
    "Look at where it stands now, and decide from there.",
  );
}
