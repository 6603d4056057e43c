import type { Context } from "../../core/context.ts";
import type { Fact } from "../../core/records/fact.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { spellingsOf, topicOf } from "../../text/index.ts";
import { claimOf } from "../facts/claim-of.ts";
import { loadTimelines } from "../facts/timeline.ts";

export type Subject = { id: string } | { entity: string; predicate?: string | undefined };

export interface HistoryEntry extends Fact {
  /** The fact that took its place. */
  replaced_by: string | null;
  /** It stands, but so does a rival, until a maintainer decides between them. */
  disputed: boolean;
}

/** All that was said on a memory's topics, or of an entity, oldest first by observation date. */
export async function factHistory(
  context: Context,
  subject: Subject,
  filter: OwnerFilter,
): Promise<HistoryEntry[]> {
  const stated =
    "id" in subject ? await context.store.facts.of([subject.id]) : await about(context, subject, filter);
  const timelines = await loadTimelines(context, stated);
  return timelines
    .flatMap(({ facts, replacedBy, conflicts }) => {
      const disputed = new Set(
        conflicts
          .filter(
            ({ stands, older, newer }) =>
              stands === "undecided" && !replacedBy.has(older) && !replacedBy.has(newer),
          )
          .flatMap(({ older, newer }) => [older, newer]),
      );
      return facts.map((fact) => ({
        ...fact,
        replaced_by: replacedBy.get(fact)?.memory_id ?? null,
        disputed: disputed.has(fact),
      }));
    })
    .filter((fact) => isOwned(fact, filter))
    .sort((a, b) => a.observation_date.localeCompare(b.observation_date));
}

/** The facts whose topic has every word that was asked for. */
async function about(
  { store, settings }: Context,
  { entity, predicate }: Exclude<Subject, { id: string }>,
  filter: OwnerFilter,
): Promise<Fact[]> {
  const topic =
    predicate === undefined
      ? topicOf(entity, "")
      : claimOf({ entity, predicate, value: "X" }, { ...settings, user_id: filter.user_id }).topic;
  const wordsIn = (spelled: string): string[] =>
    spellingsOf(spelled, settings.aliases)[0].split(": ")[0]?.split(" ") ?? [];
  const wanted = wordsIn(topic).filter((word) => word !== "");
  return (await store.facts.list(filter)).filter(
    (fact) =>
      (fact.entity === entity && (predicate ?? fact.predicate) === fact.predicate) ||
      (wanted.length > 0 && wanted.every((word) => wordsIn(fact.topic).includes(word))),
  );
}

function isOwned(fact: Fact, { or_no_project, ...filter }: OwnerFilter): boolean {
  return (["project_id", "user_id", "agent_id", "session_id"] as const).every(
    (field) =>
      (filter[field] ?? fact[field]) === fact[field] ||
      (field === "project_id" && or_no_project && fact[field] === null),
  );
}
