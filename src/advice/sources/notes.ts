import type { Excerpt } from "../../core/records/excerpt.ts";
import { frame } from "../../screening/index.ts";
import { distinctTermsOf } from "../../text/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";
import { isGeneral, subjectOf } from "../match/subject.ts";

const MOST_GIVEN = 3;
const MOST_CANDIDATES = 50;
const MOST_PROMPT_TERMS = 40;
/** How many of the project's latest requests show which words are its everyday ones. */
const REQUESTS_READ = 300;
/** A word that is in this share of them, and in several, counts half. One that is far more common counts a quarter. */
const EVERYDAY = { share: 0.01, least: 3, far_more: 4 };
const GENERAL_WEIGHT = 0.4;
const PHRASE_WEIGHT = 0.5;
/** What was only said in passing takes more than one rare word. */
const IN_PASSING_SCORE = 1.6;
const REASON = /(?<=\w,?) (?:because|since|so that) [^.]*/gi;
/** A note that matches far less than the best one is about something else. */
const SHARE_OF_BEST = 0.6;

/** The decisions and notes from other sessions that bear on a prompt, newest first. */
export async function notes({ history, audience }: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about !== "context" || ask.query === undefined) return [];
  const subject = subjectOf(distinctTermsOf(ask.query));
  const asked = subject.slice(0, MOST_PROMPT_TERMS);
  const candidates = await history.notesWith(asked, MOST_CANDIDATES);
  if (candidates.length === 0) return [];

  const requests = await history.latest("request", REQUESTS_READ);
  const weights = new Map(asked.map((term) => [term, weightOf(term, requests)]));
  const bearing = candidates
    .map((note) => ({ note, score: scoreOf(note, weights) }))
    .filter(({ note, score }) => score >= scoreNeeded(subject.length, note))
    .sort((a, b) => b.score - a.score);
  const best = bearing
    .filter(({ score }) => score >= SHARE_OF_BEST * (bearing[0]?.score ?? 0))
    .map(({ note }) => note)
    .filter((note, index, all) => all.findIndex((other) => isSame(note, other)) === index)
    .slice(0, MOST_GIVEN);
  return best
    .filter((note) => note.session_id !== audience.session_id && !ask.in_view?.includes(note.memory_id))
    .sort((a, b) => Date.parse(b.observation_date) - Date.parse(a.observation_date))
    .map(({ memory_id: id, text, origin, observation_date }) => {
      const label = `note ${id}, by ${origin}, unreviewed, ${observation_date.slice(0, 10)}`;
      return { kind: "memory", id, title: text, pinned: false, text: frame(label, text) };
    });
}

function weightOf(term: string, requests: readonly Excerpt[]): number {
  const uses = requests.filter(({ terms }) => terms.includes(term)).length;
  const everyday = Math.max(EVERYDAY.least, EVERYDAY.share * requests.length);
  if (uses > everyday * EVERYDAY.far_more) return 0.25;
  return isGeneral(term) ? GENERAL_WEIGHT : uses > everyday ? 0.5 : 1;
}

/** A note is less about the reason that it gives. Two words that stand together in both texts are a phrase. */
function scoreOf({ text, terms }: Excerpt, weights: ReadonlyMap<string, number>): number {
  const stated = distinctTermsOf(text.replace(REASON, ""));
  const asked = [...weights.keys()];
  return terms.reduce((sum, term, index) => {
    const at = asked.indexOf(term);
    const phrase = at > 0 && asked[at - 1] === terms[index - 1] ? PHRASE_WEIGHT : 0;
    return sum + ((weights.get(term) ?? 0) + phrase) * (stated.includes(term) ? 1 : 0.5);
  }, 0);
}

/** Longer texts share more words by chance. One rare word ties a short prompt to a short note that was meant as one. */
function scoreNeeded(promptTerms: number, { terms, details }: Excerpt<"note">): number {
  const byChance = Math.sqrt(promptTerms * subjectOf(terms).length) / 7;
  if (details?.in_passing) return Math.max(IN_PASSING_SCORE, IN_PASSING_SCORE * byChance);
  return Math.max(Math.min(1, promptTerms / 4 + 0.25), byChance);
}

function isSame(one: Excerpt, other: Excerpt): boolean {
  return one.text.toLowerCase() === other.text.toLowerCase();
}
