import { CONFIRMATION, DOUBT, REQUEST, WITHDRAWAL } from "./cues.ts";
import type { Deed } from "./deeds.ts";
import { sentencesIn } from "./sentences.ts";
import type { MessageTurn, Turn } from "./turns.ts";

/** What can close an open item. A `word` is a person's, and a `verdict` names a task that succeeded. */
export type Evidence = Exclude<Deed, { kind: "failure" }> | { kind: "word" | "verdict"; text: string };

/** An agent's own words are never evidence, nor is work in a run that was judged to have failed or was undone. */
export function evidenceOf(turn: Turn, deeds: readonly Deed[]): Evidence[] {
  if (turn.voice !== "tool") return turn.voice === "user" && !turn.is_task ? wordsOf(turn) : [];
  return wasInVain(turn) ? [] : deeds.filter((deed) => deed.kind !== "failure");
}

export function verdictOf(turn: Turn): Evidence[] {
  const succeeded = turn.voice === "user" && turn.is_task && turn.outcome === "succeeded";
  return succeeded ? [{ kind: "verdict", text: turn.text }] : [];
}

export function wasInVain({ outcome }: Turn): boolean {
  return outcome !== "succeeded" && outcome !== "unknown";
}

function wordsOf({ memory, text }: MessageTurn): Evidence[] {
  if (memory.origin !== "person") return [];
  return sentencesIn(text)
    .flatMap(({ gist }) => gist.split(/,? but /))
    .filter(saysItIsOver)
    .map((clause) => ({ kind: "word", text: clause }));
}

function saysItIsOver(gist: string): boolean {
  return WITHDRAWAL.test(gist) || (CONFIRMATION.test(gist) && !DOUBT.test(gist) && !REQUEST.test(gist));
}
