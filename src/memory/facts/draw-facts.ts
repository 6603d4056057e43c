import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Claim, Fact, StatedFact } from "../../core/records/fact.ts";
import type { FactSettings, Vocabulary } from "../../core/settings.ts";
import { ATTRIBUTES, clausesOf, ENVIRONMENT, isAsserted, STATES, withoutLeading } from "../../text/index.ts";
import { ownProse } from "./own-prose.ts";
import { readFragment, readSetting } from "./readings/fragment.ts";
import { readClause } from "./readings/read-clause.ts";
import type { Reading } from "./readings/reading.ts";
import { categoryOf } from "./readings/usage.ts";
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

function readText(text: string, { speaker = "user", vocabulary, narration }: Voice = {}): TextReading {
  const reading: TextReading = { facts: [], unread: [] };
  const voice = SPEAKER_LABEL.exec(text.slice(0, 400))?.[1] ?? speaker ?? undefined;
  for (const quote of ownProse(text)) {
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

/** Attributes of whatever is being listed or counted just now. */
const LISTED =
  /^(?:price|cost|fee|date|number|count|type|name|size|length|format|coverage|duration|rate|priority|age|time)$/;
/** With no subject, these are about the code in view and not about the project. */
const OF_THE_CODE = /^(?:default|path|location|min|max|window|model|indent|indentation|url|plan)$/;
const NUMBERED_PLACE = /^\d+$|\b(?:line|field|row|column|step) \d/i;

const LABEL = /^[^:]{1,40}:/;
const STEP_IN_AN_ARGUMENT = /^(?:wait|so|but|no|then|and|okay|ok|hmm|actually|previously|initially|here)\b/i;
/** A name in code that is no constant, as the subject: "`right` is False". */
const ABOUT_A_VARIABLE = /^(?:[\w,]+ ){0,2}`[^`]*[a-z][^`]*` /;
const LITERAL_VALUE = /\b(?:True|False|None)\b/;

/** Whether a fact in an assistant's reply outlasts the reply. One at work thinks aloud, and traces code line by line. */
function isLasting(reading: Reading, sentence: string): boolean {
  const isWorking = [LABEL, STEP_IN_AN_ARGUMENT, ABOUT_A_VARIABLE, LITERAL_VALUE].some((sign) =>
    sign.test(sentence),
  );
  return !isWorking && isLastingAttribute(reading);
}

function isLastingAttribute({ entity, predicate, holds, value }: Reading): boolean {
  const head = predicate.split(" ").at(-1) ?? "";
  if (holds === "many" || LISTED.test(head)) return false;
  if (entity === "project" && OF_THE_CODE.test(predicate)) return false;
  // "The fix works for this case" names no employer.
  if (NUMBERED_PLACE.test(entity) || (head === "employer" && !/^\p{Lu}/u.test(value))) return false;
  return (
    ATTRIBUTES.has(head) || categoryOf(value) !== undefined || (STATES.has(value) && predicate !== "status")
  );
}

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
