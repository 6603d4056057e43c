import type { StatedFact } from "../../core/records/fact.ts";
import type { Vocabulary } from "../../core/settings/fact-settings.ts";
import { withoutLeading } from "./english/adverbials.ts";
import { clausesOf } from "./english/clauses.ts";
import { isAsserted } from "./english/is-asserted.ts";
import { sentencesIn } from "./english/sentences.ts";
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

const FEWEST_WORDS = 3;
const UNREAL_LABEL =
  /^(?:todo|idea|proposal|plan|example|question|goal|option \w+|error|warning|expected|draft|wish)\b[^:]{0,20}:/i;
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
    if (!isAsserted(quote) || UNREAL_LABEL.test(quote)) continue;
    const facts = readSentence(plainly(quote), voice, vocabulary).filter(
      (fact) => !narration || isLasting(fact),
    );
    for (const fact of facts) reading.facts.push({ ...fact, quote });
    if (facts.length === 0 && quote.split(" ").length >= FEWEST_WORDS) reading.unread.push(quote);
  }
  return reading;
}

function readSentence(sentence: string, speaker: string | undefined, vocabulary?: Vocabulary): Reading[] {
  const special =
    (vocabulary && readByVocabulary(sentence, speaker, vocabulary)) ??
    readSetting(withoutLeading(sentence).text, speaker);
  return special
    ? [special]
    : clausesOf(sentence).flatMap((clause) => readClause(clause, speaker, vocabulary));
}

/** Without markup, asides in brackets and closing punctuation. "(staging)" is kept, as "in staging". */
function plainly(sentence: string): string {
  return sentence
    .replace(/’/g, "'")
    .replace(/\*\*|[`"“”]|\p{Extended_Pictographic}|\uFE0F/gu, "")
    .replace(/ \((?:in )?(staging|production|prod|dev|development|CI)\)/g, " in $1")
    .replace(/ \([^()]*\)/g, "")
    .replace(/\s+/g, " ")
    .replace(/[.!。 ]+$/, "")
    .trim();
}

function isLasting({ holds }: Reading): boolean {
  return holds !== "many";
}
