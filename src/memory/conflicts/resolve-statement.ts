import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Fact, PlanStep } from "../../core/records/fact.ts";
import { claimOf } from "../facts/claim-of.ts";
import { describeFact } from "../facts/describe-fact.ts";
import { readMemory, unrecordedFact } from "../facts/draw-facts.ts";
import { type Conflict, loadTimelines, type Timeline } from "../facts/timeline.ts";
import { originOf, retainWrite, type Write } from "../retain/retain.ts";
import type { Resolution } from "./audit-conflicts.ts";
import { idsOf, linkConflicts, stepsFor, UNSTORED } from "./plan.ts";
import { queueSuspicions, secondOpinion } from "./second-opinion.ts";
import { similarStatements } from "./similar-statements.ts";

/**
 * Weighs one new text, with any facts given for it, against what is stored. Unless it is a dry run, or the
 * text adds nothing, it is then retained and its conflicts are linked.
 */
export async function resolveStatement(
  context: Context,
  write: Write,
  dry_run: boolean,
): Promise<Resolution> {
  const source = asEpisode(context, write);
  const reading = write.infer ? readMemory(source, context.settings) : { facts: [], unread: [] };
  const claims = [...write.facts, ...reading.facts].map((fact) =>
    claimOf(fact, { ...context.settings, ...source }),
  );
  const distinct = new Map(
    claims.map((claim) => [[claim.topic, claim.value_key, claim.scope_key, claim.negated].join(), claim]),
  );
  const facts = [...distinct.values()].map((claim) => unrecordedFact(source, claim));
  const unread = write.facts.length > 0 ? [] : reading.unread;

  const timelines = await loadTimelines(context, facts, { including: facts });
  const byRules = facts.length > 0 ? planFor(timelines, UNSTORED) : [await unreadStep(context, source)];
  const suspicions = await secondOpinion(context, {
    timelines: [],
    unread: unread.map((sentence) => ({ source, sentence })),
  });
  const flagged = suspicions.map(({ step }) => step);
  const plan = facts.length === 0 && flagged.length > 0 ? flagged : [...byRules, ...flagged];
  const tally = { facts: facts.length, unread: unread.length };
  if (
    dry_run ||
    (plan.every(({ action }) => action === "NOOP") && (facts.length === 0 || unread.length === 0))
  )
    return { plan, ...tally };

  return inTransaction(context, async (inner) => {
    await inner.store.lock("facts");
    const [stored = source] = (await retainWrite(inner, write)).memories;
    const after = await loadTimelines(inner, await inner.store.facts.of([stored.id]));
    await linkConflicts(inner, conflictsOf(after, stored.id));
    const onStored = (side: { source: StoredMemory }): StoredMemory =>
      side.source === source ? stored : side.source;
    await queueSuspicions(
      inner,
      suspicions.map((it) => ({
        ...it,
        sides: it.sides.map((side) => ({ ...side, source: onStored(side) })),
      })),
    );
    const others = (facts.length > 0 ? flagged : plan).map((step) => ({
      ...step,
      memory_ids: [...step.memory_ids, stored.id],
    }));
    return { plan: [...planFor(after, stored.id), ...others], ...tally };
  });
}

function conflictsOf(timelines: readonly Timeline[], sourceId: string): Conflict[] {
  return timelines
    .flatMap(({ conflicts }) => conflicts)
    .filter(({ older, newer }) => older.source_id === sourceId || newer.source_id === sourceId);
}

/** The text's conflicts, the weightiest first, then a step for each of its other facts. */
function planFor(timelines: readonly Timeline[], sourceId: string): PlanStep[] {
  const all = conflictsOf(timelines, sourceId);
  // An update within its own scope is the news. That other scopes differ was known before.
  const updated = new Set(all.filter(({ kind }) => kind !== "scope_difference").map(({ newer }) => newer));
  const conflicts = all.filter(({ kind, newer }) => kind !== "scope_difference" || !updated.has(newer));
  const told = conflicts.filter(({ older, newer }) => older.source_id !== newer.source_id);
  const covered = new Set(conflicts.flatMap(({ older, newer }) => [older, newer]).map(matterOf));

  const rest = timelines.flatMap(({ facts, repeats }) =>
    facts
      .filter((fact) => fact.source_id === sourceId && !covered.has(matterOf(fact)))
      .map((fact): PlanStep => {
        const earlier = repeats.get(fact);
        const common = { kind: null, entity: fact.entity, predicate: fact.predicate, needs_review: false };
        return earlier
          ? {
              ...common,
              action: "NOOP",
              memory_ids: idsOf([earlier, fact]),
              reason: `Already known: ${describeFact(earlier)}.`,
            }
          : { ...common, action: "ADD", memory_ids: idsOf([fact]), reason: `New: ${describeFact(fact)}.` };
      }),
  );
  return [
    ...stepsFor(told.length > 0 ? told : conflicts),
    ...rest.sort((a, b) => a.action.localeCompare(b.action)),
  ];
}

function matterOf({ entity, predicate, source_id }: Fact): string {
  return `${source_id} ${entity} ${predicate}`;
}

async function unreadStep(context: Context, source: StoredMemory): Promise<PlanStep> {
  const common = { kind: null, entity: null, predicate: null, needs_review: false };
  const [nearest] = await similarStatements(context, { source, sentence: source.text }, 5);
  // Word for word, since "turned on" and "turned off" have the same search terms.
  if (nearest && !nearest.source.outdated && wordsIn(nearest.sentence) === wordsIn(source.text)) {
    return {
      ...common,
      action: "NOOP",
      memory_ids: [nearest.source.id],
      reason: "The same is already stored.",
    };
  }
  context.warn({
    code: "statements_unread",
    message:
      "The rules read no fact in the text, so a conflict would be missed. Pass it as a fact to have it compared.",
  });
  return { ...common, action: "ADD", memory_ids: [], reason: "It states no fact that the rules can read." };
}

function wordsIn(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s.,!]+/g, " ")
    .trim();
}

/** The episode that the write would make. */
function asEpisode(context: Context, { utterances: [said], owner, source }: Write): StoredMemory {
  const now = context.now().toISOString();
  return {
    ...owner,
    id: UNSTORED,
    sequence: Number.MAX_SAFE_INTEGER,
    kind: "episode",
    state: "visible",
    text: said?.text ?? "",
    origin: originOf(context.actor),
    role: null,
    speaker: null,
    source: source ?? null,
    metadata: {},
    observation_date: said?.observed?.iso ?? now,
    observation_date_assumed: said?.observed === undefined,
    recorded_at: now,
    outdated: false,
    project: null,
  };
}
