import type { StatedFact } from "../../core/records/fact.ts";
import type { Vocabulary } from "../../core/settings.ts";
import { clausesOf, ENVIRONMENT, isAsserted, withoutLeading } from "../../text/index.ts";
import { isLasting } from "./narration.ts";
import { sentencesIn } from "./own-sentences.ts";
import { readFragment } from "./readings/fragment.ts";
import { readClause } from "./readings/read-clause.ts";
import type { Reading } from "./readings/reading.ts";
import { readSetting } from "./readings/setting.ts";
import { readByVocabulary } from "./readings/vocabulary.ts";

export interface Voice {
  /** Who "I" is: "user" unless given. With null, statements in the first person are left unread. */
  speaker?: string | null | undefined;
  vocabulary?: Vocabulary | undefined;
  /** An assistant at work describes much that is true for a minute. Then only lasting facts are read. */
  narration?: boolean | undefined;
}

export interface TextReading {
  facts: StatedFact[];
  /** The sentences that assert something, and in which the rules found no fact. */
  unread: string[];
}

const THREE_WORDS = /^[^ ]* [^ ]* /;
const UNREAL_LABEL =
  /^(?:todo|idea|proposal|plan|example|question|goal|option \w+|error|warning|expected|draft|wish|reply|translate|rewrite|summari[sz]e)\b[^:]{0,50}:/i;
const CITATION =
  /^(?:(?:According to|Per) [\w .']{2,30}, |(?:The |Our )?[\w.]+(?: \w+)? (?:says?|states?) (?:that )?(?!I |my ))/;
const SCOPE_LABEL = new RegExp(`^(${ENVIRONMENT}): (.+ .+)`, "i");
const SPEAKER_LABEL =
  /^(?!Update|Note|Correction|Reminder|News|Edit|Context|Also)(\p{Lu}\p{Ll}+): (?=.*\b(?:I|[Mm]y)\b)/u;

/** The facts that a text plainly states. Questions, plans, guesses, quotations and code state none. */
export function drawFacts(text: string, voice: Voice = {}): StatedFact[] {
  return readText(text, voice).facts;
}

export function readText(text: string, { speaker = "user", vocabulary, narration }: Voice = {}): TextReading {
  const reading: TextReading = { facts: [], unread: [] };
  const voice = SPEAKER_LABEL.exec(text.slice(0, 400))?.[1] ?? speaker ?? undefined;
  for (const quote of sentencesIn(text)) {
    const cited = CITATION.exec(quote)?.[0];
    const sentence = quote.slice(cited?.length);
    if (!isAsserted(sentence) || UNREAL_LABEL.test(sentence)) continue;
    const readings = readSentence(plainly(sentence), voice, vocabulary);
    if (readings.length === 0 && quote === text.trim())
      readings.push(...readFragment(plainly(sentence), voice));
    const facts = narration ? readings.filter((fact) => isLasting(fact, quote)) : readings;
    for (const fact of facts) reading.facts.push({ ...fact, quote, ...(cited && { timing: "reported" }) });
    if (facts.length === 0 && THREE_WORDS.test(quote)) reading.unread.push(quote);
  }
  return { facts: withoutListings(reading.facts), unread: reading.unread };
}

/** "Price: $5 … Price: $9" in one text describes several things, of which the label names none. */
function withoutListings(facts: StatedFact[]): StatedFact[] {
  if (facts.length < 2) return facts;
  const labels = facts.map(({ quote = "" }) => /^[^:=]{1,60}[:=]/.exec(quote)?.[0]);
  const quotes = new Map<string | undefined, Set<string | undefined>>();
  for (const [at, label] of labels.entries())
    quotes.set(label, (quotes.get(label) ?? new Set()).add(facts[at]?.quote));
  return facts.filter(
    (fact, at) => labels[at] === undefined || fact.qualifier || quotes.get(labels[at])?.size === 1,
  );
}

function readSentence(sentence: string, speaker: string | undefined, vocabulary?: Vocabulary): Reading[] {
  const special =
    (vocabulary && readByVocabulary(sentence, speaker, vocabulary)) ??
    (/[=:>→]/.test(sentence) ? readSetting(withoutLeading(sentence).text, speaker) : undefined);
  if (special) return [special];
  const readings: Reading[] = [];
  for (const clause of clausesOf(sentence)) readings.push(...readClause(clause, speaker, vocabulary));
  return readings;
}

/** Without markup, asides in brackets and closing punctuation. "(staging)" and "Staging:" are kept, as "in staging". */
function plainly(sentence: string): string {
  if (!/[^\w ,.!'-]| {2}/.test(sentence)) return sentence.replace(/[.! ]+$/, "");
  return sentence
    .replace(/’/g, "'")
    .replace(/\*\*|[`"“”\u2600-\u27bf\u{1f300}-\u{1faff}]|\uFE0F/gu, "")
    .replace(/ \((?:in )?(staging|production|prod|dev|development|CI)\)/g, " in $1")
    .replace(/ \([^()]*\)/g, "")
    .replace(/\s+/g, " ")
    .replace(/[.!。 ]+$/, "")
    .trim()
    .replace(SCOPE_LABEL, "$2 in $1");
}
