import type { StatedFact } from "../../core/records/fact.ts";
import { distinctTermsOf } from "../../core/text/terms.ts";
import { findQuote } from "../../screening/grounding.ts";
import { sentencesOf } from "./evidence-in.ts";
import type { Passage } from "./extraction-prompt.ts";

const YES_OR_NO = /^(?:true|false|yes|no)$/i;
const ONESELF = /^(?:the )?(?:user|speaker|i|we|me|team|assistant)$/i;

/** A model may reword a little, but not a number. */
const LEAST_SHARE = 2 / 3;

export interface Grounding<Source> {
  source: Source;
  /** Whole sentences of the source, verbatim. */
  quote: string;
}

/**
 * Where a fact is stated. A quote must be real, and its passage must hold the fact's value.
 * A fact that comes with no quote is anchored to the sentence that has its words.
 */
export function groundFact<Source extends Passage>(
  fact: StatedFact,
  sources: readonly Source[],
): Grounding<Source> | undefined {
  for (const source of sources) {
    const quote =
      fact.quote === undefined ? bestSentence(fact, source) : quotedSentences(source.text, fact.quote);
    if (quote === undefined) continue;
    if (statesValue(fact, quote) && has(source.text, fact.qualifier ?? "")) return { source, quote };
  }
  return undefined;
}

/** The passage that shares the most words with a fact, for one that is grounded in none. Later ones win ties. */
export function nearestSource<Source extends Passage>(
  fact: StatedFact,
  sources: readonly Source[],
): Source | undefined {
  return closest(sources.toReversed(), ({ text }) => text, wordsOf(fact));
}

export function wordsOf({ entity, predicate, value, qualifier }: StatedFact): string {
  return [entity, predicate.replaceAll("_", " "), value, qualifier ?? ""].join(" ").trim();
}

/** A quote is widened to its sentences, since a model can clip off the words that make it an order. */
function quotedSentences(text: string, quote: string): string | undefined {
  const found = findQuote(text, quote);
  if (found === undefined) return undefined;
  const start = text.indexOf(found);
  let end = 0;
  const touched = sentencesOf(text).filter((sentence) => {
    end += sentence.length;
    return end > start && end - sentence.length < start + found.length;
  });
  return touched.join("").trim();
}

function bestSentence(fact: StatedFact, { text, speaker }: Passage): string | undefined {
  const aboutSpeaker = ONESELF.test(fact.entity) || fact.entity.toLowerCase() === speaker?.toLowerCase();
  if (!aboutSpeaker && shared(text, distinctTermsOf(fact.entity)) === 0) return undefined;
  const stating = sentencesOf(text).filter((sentence) => statesValue(fact, sentence));
  return closest(stating, (sentence) => sentence, wordsOf(fact))?.trim();
}

function statesValue({ predicate, value }: StatedFact, text: string): boolean {
  if (!YES_OR_NO.test(String(value))) return has(text, String(value));
  return shared(text, distinctTermsOf(predicate)) > 0;
}

function has(text: string, words: string): boolean {
  const wanted = distinctTermsOf(words);
  if (wanted.length === 0) return words === "" || findQuote(text, words) !== undefined;
  const numbers = wanted.filter((term) => /\d/.test(term));
  return shared(text, numbers) === numbers.length && shared(text, wanted) >= LEAST_SHARE * wanted.length;
}

function shared(text: string, terms: string[]): number {
  const present = new Set(distinctTermsOf(text));
  return terms.filter((term) => present.has(term)).length;
}

function closest<T>(items: readonly T[], textOf: (item: T) => string, words: string): T | undefined {
  const terms = distinctTermsOf(words);
  const scored = items.map((item) => ({ item, score: shared(textOf(item), terms) }));
  return scored.sort((a, b) => b.score - a.score)[0]?.item;
}
