import type { Analysis, NewMemory, Period } from "../../core/ports/memory-records.ts";
import type { Memory } from "../../core/records/memory.ts";
import { searchTermsOf, type Vocabulary } from "../../text/index.ts";
import { speechOf } from "./speakers.ts";

/** The bits of an entry's `traits`. They are stored, so each keeps its meaning. */
export const TRAIT = {
  tool: 1,
  assistant: 2,
  asks: 4,
  tellsTime: 8,
  firstPerson: 16,
  names: 32,
  spoken: 64,
} as const;

const TIME_WORD =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:night|week|month|year|summer|winter|spring|fall|autumn)|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:week|month|year)s|(?:19|20)\d\d)\b/i;
const FIRST_PERSON = /\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b/;
/** A capital in mid-sentence. After a comma it is mostly the listener's name. */
const PROPER_NOUN = /(?:[a-z] |")[A-Z][a-z]/;

/** All that ranking will want to know about a memory. */
export function analyse(
  memory: Pick<NewMemory, "text" | "speaker" | "role" | "metadata">,
  vocabulary?: Vocabulary,
): Analysis {
  const { text, role, metadata } = memory;
  const terms = searchTermsOf(memory.speaker === null ? text : `${memory.speaker} ${text}`, vocabulary);
  const { speaker, said } = role === "tool" ? { speaker: null, said: text } : speechOf(memory);
  return {
    terms,
    speaker,
    traits: role === "tool" ? TRAIT.tool : traitsOf(said, role ?? speaker),
    mentioned: mentionedPeriod(metadata.mentioned_dates),
  };
}

function traitsOf(said: string, role: string | null): number {
  return (
    (role === null ? 0 : TRAIT.spoken) |
    (role?.toLowerCase() === "assistant" ? TRAIT.assistant : 0) |
    (said.includes("?") || said.includes("？") ? TRAIT.asks : 0) |
    (TIME_WORD.test(said) ? TRAIT.tellsTime : 0) |
    (FIRST_PERSON.test(said) ? TRAIT.firstPerson : 0) |
    (PROPER_NOUN.test(said) ? TRAIT.names : 0)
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

/** Models read a few hundred tokens at most, and hosted ones refuse a text that is far over. */
const LONGEST_PASSAGE = 4000;

/** A memory as an embedder is given it: what was said. Who said it is weighed apart. */
export function passageOf(memory: Pick<Memory, "speaker" | "text">): string {
  return speechOf(memory).said || memory.text;
}

export function fitForModel(text: string): string {
  return text.length > LONGEST_PASSAGE ? text.slice(0, LONGEST_PASSAGE).toWellFormed() : text;
}
