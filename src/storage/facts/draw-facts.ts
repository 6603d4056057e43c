import type { StatedFact } from "../../core/records/fact.ts";
import type { Vocabulary } from "../../core/settings/fact-settings.ts";

export interface Voice {
  /** Who "I" is. */
  speaker?: string | null | undefined;
  vocabulary?: Vocabulary | undefined;
}

/** The facts that a text plainly states. */
export function drawFacts(text: string, _voice: Voice = {}): StatedFact[] {
  const [quote, entity, predicate, value] = /^The (\w+) (\w+) is (\d+)/.exec(text) ?? [];
  return entity && predicate && value ? [{ entity, predicate, value, quote, holds: "one" }] : [];
}
