import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Fact } from "../../core/records/fact.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { evidenceIn } from "../extraction/evidence-in.ts";
import { claimOf } from "../facts/claim-of.ts";
import { readMemory, unrecordedFact } from "../facts/read-memory.ts";

/** A sentence that asserts something which the rules could not read. */
export interface Unread {
  source: StoredMemory;
  sentence: string;
}

/** What one page of episodes states beyond the facts that are recorded. */
export interface SurveyPage {
  /** Facts in episodes that none were drawn from yet, such as an imported transcript's messages. */
  unrecorded: Fact[];
  /** The episodes that state them. */
  sources: StoredMemory[];
  unread: Unread[];
  /** The sequence number of the page's last episode. */
  reached: number;
}

const PAGE = 1000;

/** Reads the episodes written after the sequence number `after`, a page at a time. It writes nothing. */
export async function* survey(context: Context, filter: OwnerFilter, after = 0): AsyncIterable<SurveyPage> {
  const { store, settings } = context;
  for (let reached = after; ; ) {
    const episodes = await store.memories.list({
      ...filter,
      kinds: ["episode"],
      after: reached,
      limit: PAGE,
    });
    reached = episodes.at(-1)?.sequence ?? reached;
    const spoken = episodes
      .filter(({ origin }) => origin !== "tool")
      .flatMap((episode) => evidenceIn([episode]));
    const drawn = new Set(
      (await store.facts.drawnFrom(spoken.map(({ id }) => id))).map((fact) => fact.source_id),
    );

    const page: SurveyPage = { unrecorded: [], sources: [], unread: [], reached };
    for (const source of spoken) {
      const { facts, unread } = readMemory(source, settings);
      if (facts.length === 0 && drawn.has(source.id)) continue;
      for (const sentence of unread) page.unread.push({ source, sentence });
      if (facts.length === 0 || drawn.has(source.id)) continue;
      page.sources.push(source);
      for (const fact of facts) page.unrecorded.push(unrecordedFact(source, claimOf(fact, source)));
    }
    yield page;
    if (episodes.length < PAGE) return;
  }
}
