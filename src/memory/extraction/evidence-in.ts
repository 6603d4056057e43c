import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { framedTexts, withoutFrames } from "../../screening/index.ts";
import { distinctTermsOf, splitSentences, TermIndex } from "../../text/index.ts";
import { isReply } from "../facts/draw-facts.ts";

const INSTRUCTING_ROLE = /^(?:system|developer)$/i;
const PLEASANTRY =
  /^(?:[\s\p{P}\p{Extended_Pictographic}]|\b(?:thanks?|you(?:'re)?|thx|ty|ok(?:ay)?|great|cool|nice|perfect|sure|yes|yep|no|got|it|sounds|good|hi|hello|hey|bye|cheers|welcome|noted|so|very|much|a|lot)\b)*$/iu;
const LONGEST_PLEASANTRY = 60;

/** A model's sentence is an echo when this share of its terms were in what the model had been told. */
const ECHO_SHARE = 0.6;

/**
 * The memories of one write that facts may be drawn from, each cut down to the text that counts. A system
 * prompt, what Hardwon injected and a model's echo of either are never evidence, and "thanks" states nothing.
 */
export function evidenceIn(memories: readonly StoredMemory[]): StoredMemory[] {
  const told = memories.flatMap((memory) => (instructs(memory) ? [memory.text] : framedTexts(memory.text)));
  const isEcho = told.length > 0 && memories.some(isReply) ? echoTest(told) : undefined;
  return memories.flatMap((memory) => {
    if (instructs(memory)) return [];
    const own = withoutFrames(memory.text);
    const text =
      isEcho && isReply(memory)
        ? splitSentences(own)
            .filter((sentence) => !isEcho(sentence))
            .join("")
        : own;
    if (isPleasantry(text)) return [];
    return text === memory.text ? memory : { ...memory, text };
  });
}

/** Whether a text only greets, thanks or agrees. */
export function isPleasantry(text: string): boolean {
  return text.length <= LONGEST_PLEASANTRY && PLEASANTRY.test(text);
}

function instructs({ role }: StoredMemory): boolean {
  return role !== null && INSTRUCTING_ROLE.test(role);
}

function echoTest(told: string[]): (sentence: string) => boolean {
  const lines = new TermIndex<Set<string>>();
  for (const line of new Set(told.flatMap((text) => text.split("\n")))) {
    const terms = new Set(distinctTermsOf(line));
    lines.add(terms, terms);
  }
  return (sentence) => {
    const terms = distinctTermsOf(sentence);
    const isEchoed = (line: Set<string>): boolean =>
      terms.filter((term) => line.has(term)).length >= ECHO_SHARE * terms.length;
    return terms.length === 0 || lines.holding(terms).some(isEchoed);
  };
}
