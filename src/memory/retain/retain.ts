import type { Actor } from "../../core/actor.ts";
import { DAY } from "../../core/clock.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { HardwonError } from "../../core/errors.ts";
import type { KeyedWrite } from "../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import type { Origin } from "../../core/records/memory.ts";
import type { Owner } from "../../core/records/owner.ts";
import { withoutFrames } from "../../screening/index.ts";
import { datesIn, type WrittenDate } from "../../text/index.ts";
import { takeNotes } from "../excerpts/take-excerpts.ts";
import { evidenceIn } from "../extraction/evidence-in.ts";
import { groundFact, nearestSource } from "../extraction/ground-fact.ts";
import { recordScreened } from "../extraction/record-screened.ts";
import { dangerOf } from "../extraction/screen-fact.ts";
import { drawAndRecordFacts } from "../facts/record-facts.ts";
import { mergedIds } from "../projects/merged-ids.ts";
import { appendMemories, limitWrite, type MemoryDraft } from "./append-memories.ts";
import { withoutReplays } from "./tombstones.ts";

export interface Retained {
  /** One for each message, verbatim and in order. */
  memories: StoredMemory[];
  facts: StoredMemory[];
}

/**
 * Commits a write's verbatim text, with the caller's facts and those that rules find, in one transaction.
 * The model's pass is only queued here, so that no failure of a model or of this process can lose anything.
 */
export async function retainWrite(context: Context, write: Write): Promise<Retained> {
  const drafted = await draftEpisodes(context, write);
  const key = await writeKey(context, write);

  return inTransaction(context, async (inner) => {
    const earlier = key && (await earlierResult(inner, key));
    if (earlier) return earlier;

    const { drafts, facts } = await withoutReplays(inner, drafted, write.facts);
    if (drafts.length === 0) return { memories: [], facts: [] };
    const memories = await appendMemories(inner, drafts);
    if (key)
      await inner.store.extractions.addKeyedWrite({ ...key, memory_ids: memories.map(({ id }) => id) });
    await takeNotes(inner, memories);
    const given = await recordGivenFacts(inner, memories, facts);
    const evidence = write.infer ? evidenceIn(memories) : [];
    if (inner.model && evidence.length > 0) await queueExtraction(inner, memories);
    const drawn = await drawAndRecordFacts(inner, evidence, { unread: facts.length === 0, limited: true });
    return { memories, facts: [...given, ...drawn] };
  });
}

function queueExtraction({ store }: Context, memories: StoredMemory[]): Promise<void> {
  const memory_ids = memories.map(({ id }) => id);
  return store.extractions.add({
    id: memory_ids[0] as string,
    memory_ids,
    status: "pending",
    attempts: 0,
    reason: null,
    extractor: null,
    claimed_until: null,
  });
}

/**
 * Records the caller's own facts, each against the message that comes nearest to stating it. They need no quote,
 * but an agent's are a model's words, so they may be neither unsafe nor rules. Returns the visible ones.
 */
async function recordGivenFacts(
  context: Context,
  memories: readonly StoredMemory[],
  facts: readonly StatedFact[],
): Promise<StoredMemory[]> {
  if (facts.length === 0) return [];
  const origin = originOf(context.actor);
  const screened = facts.map((stated) => {
    const grounding = groundFact(stated, memories);
    const source = grounding?.source ?? (nearestSource(stated, memories) as StoredMemory);
    const objection = origin === "model" ? dangerOf({ ...stated, quote: grounding?.quote }) : undefined;
    return { source, fact: stated, objection };
  });
  limitWrite(
    "facts",
    "items",
    screened.map(({ source }) => source.metadata),
  );
  const recorded = await recordScreened(context, screened, { origin });
  return recorded.filter(({ state }) => state === "visible");
}

/** A message, or a plain text, which has no role. */
export interface Utterance {
  text: string;
  role?: string | undefined;
  speaker?: string | undefined;
  metadata?: Record<string, unknown> | undefined;
  observed?: WrittenDate | undefined;
}

/** One call of `retain`, with its input read and checked. */
export interface Write {
  utterances: Utterance[];
  owner: Owner;
  source?: string | undefined;
  facts: StatedFact[];
  infer: boolean;
  /** `content` is the input as the caller gave it, which a repeat must equal. */
  once?: { key: string; content: unknown } | undefined;
}

const MODEL_ROLE = /^(?:assistant|model|ai|agent|bot)$/i;
const PROGRAM_ROLE = /^(?:tool|function|system|developer)$/i;

/** Who worded a message. An agent can't pass its own words off as a person's by calling them a user's. */
export function originOf(actor: Actor, role = ""): Origin {
  if (PROGRAM_ROLE.test(role)) return "tool";
  return MODEL_ROLE.test(role) || actor.role !== "maintainer" ? "model" : "person";
}

/** The episodes of a write, each with the dates that it mentions resolved against its own. */
async function draftEpisodes(context: Context, write: Write): Promise<MemoryDraft[]> {
  if (write.utterances.some(({ observed }) => !observed)) {
    context.warn({
      code: "observation_date_assumed",
      message: "No observation_date was given, so the time of writing stands in for it.",
    });
  }
  const now = context.now();
  const misdated = write.utterances.find(({ observed }) => isMisdated(observed, now))?.observed;
  if (misdated) {
    context.warn({
      code: "date_in_future",
      message: `The observation_date ${misdated.iso.slice(0, 10)} is over a year ahead, so the time of writing stands in for it.`,
    });
  }
  const { project_id, user_id, agent_id, session_id } = write.owner;
  const drafts: MemoryDraft[] = [];
  for (const { text, role, speaker, metadata, observed: given } of write.utterances) {
    const observed = isMisdated(given, now) ? undefined : given;
    const mentioned_dates = await datesIn(withoutFrames(text), observed ?? now);
    drafts.push({
      project_id,
      user_id,
      agent_id,
      session_id,
      kind: "episode",
      text,
      origin: originOf(context.actor, role),
      role,
      speaker,
      source: write.source,
      metadata: mentioned_dates.length > 0 ? { ...metadata, mentioned_dates } : metadata,
      observation_date: observed?.iso,
    });
  }
  return drafts;
}

/** Such a date is a slip or a wrong clock, and would outrank all that is said until then. */
function isMisdated(observed: WrittenDate | undefined, now: Date): boolean {
  return observed !== undefined && Date.parse(observed.iso) > now.getTime() + 366 * DAY;
}

type Key = Omit<KeyedWrite, "memory_ids">;

/**
 * A key belongs to one project and user, so that two of them who both count from 1 never collide. One that was used
 * in a project that has since been merged into this one is still known.
 */
export async function writeKey({ store }: Context, { once, owner }: Write): Promise<Key | undefined> {
  if (!once) return undefined;
  const keyIn = (project_id: string | null): Key => ({
    key_digest: digest([project_id, owner.user_id, once.key]),
    content_digest: digest([{ ...owner, project_id }, once.content]),
  });
  for (const key of (await mergedIds(store, owner.project_id)).map(keyIn))
    if (await store.extractions.keyedWrite(key.key_digest)) return key;
  return keyIn(owner.project_id);
}

/** What the first write with this key stored. The key stays locked until the caller's transaction ends. */
async function earlierResult({ store, warn }: Context, key: Key): Promise<Retained | undefined> {
  await store.lock(`write:${key.key_digest}`);
  const earlier = await store.extractions.keyedWrite(key.key_digest);
  if (!earlier) return undefined;
  if (earlier.content_digest !== key.content_digest) {
    throw new HardwonError(
      "conflict",
      "This idempotency_key was already used for a write with other content.",
      "Repeat the first write exactly, or use a new key.",
    );
  }

  const derivations = await store.derivations.derivedFrom(earlier.memory_ids);
  const derived = await store.memories.get([...new Set(derivations.map(({ derived_id }) => derived_id))]);
  const stored = await store.memories.get(earlier.memory_ids);
  const memories = stored.filter(({ state }) => state === "visible");
  if (memories.length < stored.length) {
    warn({
      code: "retracted",
      message: "What this key first wrote has since been retracted, and is left out.",
    });
  }
  const facts = derived.filter(({ kind, state }) => kind === "fact" && state === "visible");
  return { memories, facts: facts.sort((a, b) => a.sequence - b.sequence) };
}
