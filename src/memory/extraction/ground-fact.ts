import { onceEach } from "../../core/once-each.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import { findQuote } from "../../screening/index.ts";
import { distinctTermsOf, splitSentences, TermIndex } from "../../text/index.ts";
import type { Passage } from "./extraction-prompt.ts";

const YES_OR_NO = /^(?:true|false|yes|no)$/i;
const ONESELF = /^(?:the )?(?:user|speaker|i|we|me|team|assistant)$/i;

/** A model may reword a little, but not a number. */
const LEAST_SHARE = 2 / 3;

/** So few are quicker to read than to index. */
const FEW_PASSAGES = 100;

type Text = Pick<Passage, "text">;

// Every fact of a write is held against the same passages.
const termsIn = onceEach(({ text }: Text) => new Set(distinctTermsOf(text)));
const sentencesIn = onceEach(({ text }: Text): Text[] => splitSentences(text).map((text) => ({ text })));
const indexOf = onceEach((passages: readonly Text[]) => {
  const index = new TermIndex<Text>();
  for (const passage of passages) index.add(passage, termsIn(passage));
  return index;
});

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
  for (const source of fact.quote === undefined ? passagesNear(fact, sources) : sources) {
    const quote =
      fact.quote === undefined ? bestSentence(fact, source) : quotedSentences(source.text, fact.quote);
    if (quote === undefined) continue;
    if (statesValue(fact, { text: quote }) && has(source, fact.qualifier ?? "")) return { source, quote };
  }
  return undefined;
}

/** The passage that shares the most words with a fact, for one that is grounded in none. Later ones win ties. */
export function nearestSource<Source extends Passage>(
  fact: StatedFact,
  sources: readonly Source[],
): Source | undefined {
  return closest(passagesNear(fact, sources).toReversed(), fact) ?? sources.at(-1);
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
  const touched = splitSentences(text).filter((sentence) => {
    end += sentence.length;
    return end > start && end - sentence.length < start + found.length;
  });
  return touched.join("").trim();
}

function bestSentence(fact: StatedFact, source: Passage): string | undefined {
  const aboutSpeaker =
    ONESELF.test(fact.entity) || fact.entity.toLowerCase() === source.speaker?.toLowerCase();
  if (!aboutSpeaker && shared(source, distinctTermsOf(fact.entity)) === 0) return undefined;
  const stating = passagesNear(fact, sentencesIn(source)).filter((sentence) => statesValue(fact, sentence));
  return closest(stating, fact)?.text.trim();
}

function statesValue({ predicate, value }: StatedFact, passage: Text): boolean {
  if (!YES_OR_NO.test(String(value))) return has(passage, String(value));
  return shared(passage, distinctTermsOf(predicate)) > 0;
}

function has(passage: Text, words: string): boolean {
  const wanted = distinctTermsOf(words);
  if (wanted.length === 0) return words === "" || findQuote(passage.text, words) !== undefined;
  const numbers = wanted.filter((term) => /\d/.test(term));
  return (
    shared(passage, numbers) === numbers.length && shared(passage, wanted) >= LEAST_SHARE * wanted.length
  );
}

function shared(passage: Text, terms: string[]): number {
  const present = termsIn(passage);
  return terms.filter((term) => present.has(term)).length;
}

function closest<Item extends Text>(passages: readonly Item[], fact: StatedFact): Item | undefined {
  const terms = distinctTermsOf(wordsOf(fact));
  const scored = passages.map((passage) => ({ passage, score: shared(passage, terms) }));
  return scored.sort((a, b) => b.score - a.score)[0]?.passage;
}

/** Of many passages, only those that share a word with the fact. */
function passagesNear<Item extends Text>(fact: StatedFact, passages: readonly Item[]): readonly Item[] {
  if (passages.length <= FEW_PASSAGES) return passages;
  return indexOf(passages).holding(distinctTermsOf(wordsOf(fact))) as Item[];
}
