import { z } from "zod";
import { cleanText } from "../../../core/clean-text.ts";
import { type Context, inTransaction } from "../../../core/context.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import { statedFactSchema } from "../../../core/records/fact.ts";
import { excerpt } from "../../../core/wording.ts";
import {
  evidenceIn,
  type Known,
  reasonFor,
  recordGist,
  recordReplacements,
  recordScreened,
  type SessionOwner,
  screenFact,
  sessionsToTell,
  wordsOf,
} from "../../../memory/index.ts";
import { findQuote, frame, maskSecrets, reviewText } from "../../../screening/index.ts";
import type { DigestRecord } from "./records.ts";

// What a digest asks for beside lessons: facts, with what they replace, and where the latest sessions stopped.

export const NOTES_INSTRUCTIONS = {
  facts: `Also add to your JSON, if people stated any, the lasting facts about the project or themselves (no tasks, wishes or rules), in their own language and words:
"facts": [{"entity": "…", "predicate": "…", "value": "…", "quote": "the sentence, copied exactly", "replaces": "optional: words copied from an earlier message or fact on record that can't be true beside it"}]`,
  sessions: `Also add, for each of the latest sessions, one sentence on its goal and one on where it stopped, made only of words that stand in it:
"sessions": [{"id": "…", "goal": "…", "stopped": "…", "quote": "a few words copied exactly from it"}]`,
};

export interface Noted {
  facts: number;
  summaries: number;
  refused: { title: string; reason: string }[];
}

const MOST_ON_RECORD = 15;
const LONGEST_FACT = 120;

const sentence = z.string().trim().min(1).max(1000).transform(cleanText);
const factSchema = z.object({
  ...{ entity: sentence, predicate: sentence, value: z.union([sentence, z.number(), z.boolean()]) },
  ...{ quote: sentence, replaces: z.string().nullish() },
});
const gistSchema = z.object({ id: sentence, goal: sentence, stopped: sentence, quote: sentence });

/** The end of a digest's prompt. */
export async function notesPrompt(context: Context, owner: SessionOwner): Promise<string> {
  const facts = (await factsOnRecord(context, owner)).map(({ text }) => excerpt(text, LONGEST_FACT));
  const sessions = (await sessionsToTell(context, owner)).map(({ label, text }) => `${label}:\n${text}`);
  return [
    ...(facts.length > 0 ? [`## Facts on record\n${frame("facts on record", facts.join("\n"))}`] : []),
    ...(sessions.length > 0 ? [`## Latest sessions\n${frame("latest sessions", sessions.join("\n"))}`] : []),
    NOTES_INSTRUCTIONS.facts,
    ...(sessions.length > 0 ? [NOTES_INSTRUCTIONS.sessions] : []),
  ]
    .map((part) => `\n\n${part}`)
    .join("");
}

/** Records the facts and summaries of a reply that their sources bear out, all tagged with the learner's `version`. */
export function recordNotes(
  outer: Context,
  reply: { facts?: unknown[] | null | undefined; sessions?: unknown[] | null | undefined },
  { project_id, records, version }: { project_id: string | null; records: DigestRecord[]; version: string },
): Promise<Noted> {
  const said = records.flatMap((record) => (record.type === "message" ? record.messages.slice(-1) : []));
  // All of a digest's messages are one user's, or no user's.
  const owner = { project_id, user_id: said[0]?.user_id ?? outer.actor.user ?? undefined };
  return inTransaction(outer, async (context) => {
    const noted: Noted = { facts: 0, summaries: 0, refused: [] };
    const take = async (kind: "facts" | "summaries", title: string, outcome: StoredMemory[] | string) => {
      if (typeof outcome === "string") return void noted.refused.push({ title, reason: outcome });
      noted[kind] += Math.min(outcome.length, 1);
      await context.store.extractions.tagFacts(
        version,
        outcome.map(({ id }) => id),
      );
    };

    const onRecord = reply.facts?.length ? await factsOnRecord(context, owner) : [];
    for (const item of reply.facts ?? [])
      await take("facts", titleOf(item), await recordFact(context, item, { said, onRecord, version }));

    const sessions = reply.sessions?.length ? await sessionsToTell(context, owner) : [];
    for (const item of reply.sessions ?? []) {
      const { data } = gistSchema.safeParse(item);
      const session = sessions.find(({ label }) => label === data?.id);
      const outcome = data && session && (await recordGist(context, session, data));
      await take(
        "summaries",
        "A session's summary",
        outcome ?? "It is not in the form asked for, or its session is not due.",
      );
    }
    return noted;
  });
}

/** Returns what it stored, or the reason why it stored nothing. */
async function recordFact(
  context: Context,
  item: unknown,
  { said, onRecord, version }: { said: StoredMemory[]; onRecord: Known[]; version: string },
): Promise<StoredMemory[] | string> {
  const given = factSchema.safeParse(item).data;
  const { entity, predicate, value } = given ?? {};
  const stated = statedFactSchema.safeParse({ entity, predicate, value }).data;
  if (!given || !stated) return "A fact needs an entity, a predicate, a value and a quote.";
  const sources = evidenceIn(said);
  if (sources.length === 0) return "No person's message in the digest states it.";
  const screened = screenFact({ ...stated, quote: given.quote }, sources);
  if (screened.objection) return `The fact was left out: ${reasonFor(screened.objection)}.`;

  const others = sources.filter(({ id }) => id !== screened.source.id);
  const replaced = given.replaces
    ? await statementWith(context, given.replaces, onRecord, others)
    : undefined;
  if (given.replaces && !replaced) return "Nothing on record holds the words that it claims to replace.";
  const known = replaced ? [replaced] : [];
  const { recorded, rest } = await recordReplacements(
    context,
    [{ ...screened, replaces: [1] }],
    known,
    version,
  );
  return [...recorded, ...(await recordScreened(context, rest, { origin: "model", extractor: version }))];
}

async function statementWith(
  { store }: Context,
  words: string,
  onRecord: readonly Known[],
  messages: readonly StoredMemory[],
): Promise<Known | undefined> {
  const known = onRecord.find(({ text }) => findQuote(text, words) !== undefined);
  if (known) return known;
  for (const source of messages) {
    const text = findQuote(source.text, words);
    if (text === undefined) continue;
    const drawn = await store.facts.of([source.id]);
    const facts = drawn.filter(({ value }) => findQuote(text, String(value)) !== undefined);
    return { text, source, facts };
  }
  return undefined;
}

/** The owner's newest facts, each with the message that it came from. */
async function factsOnRecord({ store }: Context, { project_id, user_id }: SessionOwner): Promise<Known[]> {
  const newest = await store.memories.list({
    ...{ project_id: project_id ?? "", or_no_project: project_id === null, user_id },
    ...{ kinds: ["fact"], newest_first: true, limit: MOST_ON_RECORD },
  });
  const own = newest.filter((memory) => memory.user_id === (user_id ?? null));
  const facts = await store.facts.of(own.map(({ id }) => id));
  const sources = await store.memories.get(facts.map(({ source_id }) => source_id));
  return own.flatMap(({ id, text }) => {
    const fact = facts.find(({ memory_id }) => memory_id === id);
    const source = sources.find((each) => each.id === fact?.source_id);
    return fact && source && reviewText(text).length === 0 ? { text, source, facts: [fact] } : [];
  });
}

/** An unsafe fact is not repeated, since an agent may read the refusal. */
function titleOf(item: unknown): string {
  const fact = factSchema.safeParse(item).data;
  const words = fact && maskSecrets(wordsOf(fact));
  return words && reviewText(words).length === 0 ? `The fact "${excerpt(words, LONGEST_FACT)}"` : "A fact";
}
