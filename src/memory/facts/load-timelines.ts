import type { Context } from "../../core/context.ts";
import type { Moment } from "../../core/ports/fact-records.ts";
import type { Fact } from "../../core/records/fact.ts";
import { spellingsOf } from "../../text/index.ts";
import { type Timeline, timelinesOf } from "./timeline.ts";

type Subject = Pick<Fact, "project_id" | "user_id" | "topic">;

export interface TimelineOptions extends Moment {
  /** Reads no more than so many of the latest facts for each topic. */
  depth?: number;
  /** Facts to place in the timelines even if the store doesn't return them. */
  including?: readonly Fact[];
}

/** The timelines of these facts' topics, as they stood at a moment. */
export async function loadTimelines(
  { store, settings }: Context,
  subjects: readonly Subject[],
  { depth, including = [], ...moment }: TimelineOptions = {},
): Promise<Timeline[]> {
  const distinct = new Map<string, Subject & { topics: string[] }>();
  for (const subject of subjects) {
    const topics = spellingsOf(subject.topic, settings.aliases);
    distinct.set(JSON.stringify([subject.project_id, subject.user_id, topics[0]]), { ...subject, topics });
  }
  const stored: Fact[][] = [];
  for (const subject of distinct.values()) {
    stored.push(
      await store.facts.onTopics(subject, subject.topics, { ...moment, ...(depth && { limit: depth }) }),
    );
  }
  const found = stored.flat();
  const ids = new Set(found.map((fact) => fact.memory_id));
  const facts = [
    ...found,
    ...including.filter((fact) => !ids.has(fact.memory_id) || fact.memory_id === fact.source_id),
  ];
  const { known_at } = moment;
  const links = await store.facts.linksOf([...ids]);
  return timelinesOf(
    facts,
    links.filter((link) => known_at === undefined || link.decided_at <= known_at),
    settings,
  );
}
