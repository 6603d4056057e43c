import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Claim, Fact } from "../../core/records/fact.ts";
import type { FactSettings } from "../../core/settings.ts";
import { readText, type TextReading } from "./draw-facts.ts";

type Source = Omit<StoredMemory, "project" | "outdated" | "kind" | "state" | "metadata" | "recorded_at">;

/** A model's answer in a conversation, as opposed to what an agent chose to have remembered. */
export function isReply({ origin, role }: Pick<StoredMemory, "origin" | "role">): boolean {
  return origin === "model" && role !== null && role.toLowerCase() !== "user";
}

/** What the rules read in an episode. A tool's output and a system prompt state nothing. */
export function readMemory(source: Source, { vocabulary }: FactSettings): TextReading {
  if (source.origin === "tool") return { facts: [], unread: [] };
  const speaker = source.speaker ?? (isReply(source) ? null : undefined);
  return readText(source.text, { speaker, vocabulary, narration: speaker === null });
}

/** A claim as the fact that it would be once recorded. Until then it goes by its source's id. */
export function unrecordedFact(source: Source, claim: Claim): Fact {
  return {
    ...claim,
    memory_id: source.id,
    source_id: source.id,
    text: source.text,
    stated_by: source.origin,
    witness: source.source ?? source.speaker,
    observation_date: source.observation_date,
    observation_date_assumed: source.observation_date_assumed,
    sequence: source.sequence,
    project_id: source.project_id,
    user_id: source.user_id,
    agent_id: source.agent_id,
    session_id: source.session_id,
  };
}
