import type { Actor } from "../../core/actor.ts";
import type { Context } from "../../core/context.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import type { Origin } from "../../core/records/memory.ts";
import type { Owner } from "../../core/records/owner.ts";
import { withoutFrames } from "../../screening/index.ts";
import { datesIn, type WrittenDate } from "../../text/index.ts";
import type { MemoryDraft } from "./append-memories.ts";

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
export async function draftEpisodes(context: Context, write: Write): Promise<MemoryDraft[]> {
  if (write.utterances.some(({ observed }) => !observed)) {
    context.warn({
      code: "observation_date_assumed",
      message: "No observation_date was given, so the time of writing stands in for it.",
    });
  }
  const now = context.now();
  const { project_id, user_id, agent_id, session_id } = write.owner;
  const drafts: MemoryDraft[] = [];
  for (const { text, role, speaker, metadata, observed } of write.utterances) {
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
