import { onceEach } from "../../core/once-each.ts";
import { distinctTermsOf } from "../../text/index.ts";

/** Words that say that something is wanted or done, and not what. */
const FILLER = new Set(
  distinctTermsOf(`please also still need want like let make sure add added all wrote written fix implement write create update change get
    done finish complete work now already just yet todo remember forget remind thanks thank great good look ok okay yes
    new file code src lib ts js py rs md help try go ahead later tomorrow today yesterday morning myself confirm verify
    successfully never mind longer bother scratch skip trick sorted handled resolved thing everything perfect fine take`),
);

const setOf = onceEach((topic: readonly string[]) => new Set(topic));

/** What a text is about. */
export function topicOf(text: string): string[] {
  return distinctTermsOf(text).filter((term) => !FILLER.has(term));
}

export function sharedTerms(topic: readonly string[], other: readonly string[]): number {
  const known = setOf(other);
  return topic.filter((term) => known.has(term)).length;
}

/** The share of `topic` that `other` has too. 0 for an empty topic. */
export function coverage(topic: readonly string[], other: readonly string[]): number {
  return topic.length === 0 ? 0 : sharedTerms(topic, other) / topic.length;
}

/** The same for two texts that differ only in case, spacing and punctuation. */
export function keyOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}
