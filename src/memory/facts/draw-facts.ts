import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Claim, Fact, StatedFact } from "../../core/records/fact.ts";
import type { FactSettings } from "../../core/settings.ts";
import { clausesOf, isAsserted, isSettled } from "../../text/index.ts";
import { ownProse } from "./own-prose.ts";
import { readClause, type Voice } from "./read-clause.ts";
import { NOTES } from "./shapes.ts";

interface TextReading {
  facts: StatedFact[];
  /** The sentences that assert something, and in which the rules found no fact. */
  unread: string[];
}

/** A longer message is a task or a pasted document, whose sentences are about the matter in hand. */
export const LONGEST_REMARK = 400;

const THREE_WORDS = /^[^ ]* [^ ]* /;
const SPEAKER_LABEL =
  /^(?!Update|Note|Correction|Reminder|News|Edit|Context|Also)(\p{Lu}\p{Ll}+): (?=.*\b(?:I|[Mm]y)\b)/u;
/** The start of a clause that goes on about the subject before it: "I live in Oslo and work at Acme". */
const SAME_SUBJECT = /^(?:it |(?=(?:now )?(?:live|work|use|prefer|am|is|run|listen)s? ))/;
const SUBJECT = /^(?:I|[Ww]e)\b|^.+?(?= (?:is|are|was|were|(?:live|work|use|run|listen)s) )/;
const TWO_SCOPES = /^(.+ (?:is|are) )(.+ in \w+),? (?:and|but) (\d.* in \w+\.?)$/;

/** The facts that a text plainly states. Questions, plans, guesses, quotations and code state none. */
export function drawFacts(text: string, voice: Voice = {}): StatedFact[] {
  return readText(text, { speaker: "user", ...voice }).facts;
}

/** What the rules read in an episode. Tools' output, system prompts and an assistant's replies state nothing. */
export function readMemory(source: Source, { vocabulary }: FactSettings): TextReading {
  if (source.origin === "tool" || isReply(source)) return { facts: [], unread: [] };
  const { text, role, user_id } = source;
  const name = source.speaker ?? SPEAKER_LABEL.exec(text.slice(0, LONGEST_REMARK))?.[1];
  const voice = { speaker: name ?? "user", vocabulary };
  const said = name && text.startsWith(`${name}: `) ? text.slice(name.length + 2) : text;
  if (role === null || text.length <= LONGEST_REMARK) return readText(said, voice);
  // In a long message only what its writers say of themselves counts, and "I" only if it is known who that is.
  const ofThemselves = (name ?? user_id) === null ? /^(?:We|Our) / : /^(?:We|Our|I|My)\b/;
  return readText(said, voice, (sentence) => ofThemselves.test(sentence));
}

function readText(text: string, voice: Voice, counts = (_sentence: string) => true): TextReading {
  const reading: TextReading = { facts: [], unread: [] };
  for (const quote of ownProse(text).filter(counts).filter(isAsserted)) {
    const facts = readSentence(quote, voice);
    const note = facts.length === 0 && quote === text.trim() && readClause(quote, voice, NOTES);
    if (note) facts.push(note);
    for (const fact of facts) reading.facts.push({ ...fact, quote });
    if (facts.length === 0 && THREE_WORDS.test(quote)) reading.unread.push(quote);
  }
  return { ...reading, facts: withoutListings(reading.facts) };
}

/** It stops at the first clause that it can't read, which may be what the later ones depend on. */
function readSentence(sentence: string, voice: Voice): StatedFact[] {
  const [, lead, first, second] = TWO_SCOPES.exec(sentence) ?? [];
  const clauses = lead ? [`${lead}${first}`, `${lead}${second}`] : clausesOf(sentence);
  const subject = SUBJECT.exec(sentence)?.[0];
  const facts: StatedFact[] = [];
  for (const [at, clause] of clauses.entries()) {
    const whole = at > 0 && subject ? clause.replace(SAME_SUBJECT, () => `${subject} `) : clause;
    const fact = isSettled(whole) && readClause(whole, voice);
    if (!fact) break;
    facts.push(fact);
  }
  return facts;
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

type Source = Omit<StoredMemory, "project" | "outdated" | "kind" | "state" | "metadata" | "recorded_at">;

/** A model's answer in a conversation, as opposed to what an agent chose to have remembered. */
export function isReply({ origin, role }: Pick<StoredMemory, "origin" | "role">): boolean {
  return origin === "model" && role !== null && role.toLowerCase() !== "user";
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
