import type { NewMemory } from "../../core/ports/memory-records.ts";
import type { Analysis, Period } from "../../core/ports/search-records.ts";
import { distinctTermsOf, stopWordsOf } from "../../core/text/terms.ts";

/** The bits of an entry's `traits`. They are stored, so each keeps its meaning. */
export const TRAIT = { tool: 1, assistant: 2, asks: 4, tellsTime: 8, firstPerson: 16 } as const;

const SPEAKER_PREFIX =
  /^(?:\[[^\]\n]{1,60}\] ?)?(\p{Lu}[\p{L}'.-]{0,30}(?: \p{Lu}[\p{L}'.-]{0,30}){0,2}|user|assistant): /u;
const TIME_WORD =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:night|week|month|year|summer|winter|spring|fall|autumn)|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:week|month|year)s|(?:19|20)\d\d)\b/i;
const FIRST_PERSON = /\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b/;

type Written = Pick<NewMemory, "text" | "speaker" | "role" | "metadata">;

/** All that ranking will want to know about a memory. */
export function analyse({ text, speaker, role, metadata }: Written): Analysis {
  const terms = distinctTermsOf(speaker === null ? text : `${speaker} ${text}`);
  const voice = role === "tool" ? null : (speaker ?? SPEAKER_PREFIX.exec(text)?.[1] ?? null);
  return {
    terms: terms.length > 0 ? terms : stopWordsOf(text),
    speaker: voice,
    traits: role === "tool" ? TRAIT.tool : traitsOf(text, role ?? voice),
    mentioned: mentionedPeriod(metadata.mentioned_dates),
  };
}

function traitsOf(text: string, role: string | null): number {
  return (
    (role?.toLowerCase() === "assistant" ? TRAIT.assistant : 0) |
    (text.includes("?") || text.includes("？") ? TRAIT.asks : 0) |
    (TIME_WORD.test(text) ? TRAIT.tellsTime : 0) |
    (FIRST_PERSON.test(text) ? TRAIT.firstPerson : 0)
  );
}

/** Metadata is the caller's to fill, so anything may stand under this key. */
function mentionedPeriod(dates: unknown): Period | null {
  if (!Array.isArray(dates)) return null;
  const times = dates
    .flatMap((date) => [Date.parse(date?.start), Date.parse(date?.end)])
    .filter(Number.isFinite);
  times.sort((a, b) => a - b);
  return times.length === 0 ? null : { start: times[0] as number, end: times.at(-1) as number };
}
