import type { StatedFact, Timing } from "../../core/records/fact.ts";
import type { Vocabulary } from "../../core/settings.ts";
import { ENVIRONMENT, PROJECT, standsAlone, VAGUE, wordsOf } from "../../text/index.ts";
import { type Reading, SHAPES, shapesOf } from "./shapes.ts";

export interface Voice {
  /** Who "I" is. Without one, statements in the first person are left unread. */
  speaker?: string | undefined;
  vocabulary?: Vocabulary | undefined;
}

/**
 * The fact in a clause that has one of the known shapes from its first word to its last. A word that no shape
 * accounts for may change everything ("I moved to Boston in 2009"), so such a clause is left unread.
 */
export function readClause(
  clause: string,
  { speaker, vocabulary }: Voice,
  shapes = SHAPES,
): (StatedFact & Reading) | undefined {
  const { text, ...marks } = withoutMarks(clause);
  for (const shape of vocabulary ? [...shapesOf(vocabulary), ...shapes] : shapes) {
    const match = shape.pattern.exec(text);
    const subject = match && subjectOf(match.groups?.subject ?? "we", speaker);
    if (!subject || (shape.changes && (marks.negated || marks.dated))) continue;
    const { value = "", detail } = match.groups ?? {};
    const reading =
      standsAlone(`${value} ${detail ?? ""}`) &&
      shape.read(subject.entity, value.replace(/^the /, ""), detail);
    if (!reading) continue;
    const qualifier = marks.scope ?? subject.scope ?? reading.qualifier;
    return {
      ...reading,
      qualifier,
      negated: marks.negated,
      timing: shape.changes ? "changed" : marks.timing,
    };
  }
  return undefined;
}

const OURSELVES = /^(?:we|(?:the|this|our) (?:project|team|codebase|company))$/i;
const NOUN_PHRASE = /^[\p{L}\p{N}_.@/#+-]+(?: [\p{L}\p{N}_.@/#+-]+){0,4}$/u;
/** With one of these, the words before the verb are more than the name of one thing. */
const NO_NAME =
  /\b(?:we|the|and|but|so|to|with|in|on|at|as|an|a(?= )|is|are|was|were|has|have|had|do|does|can|must|no|some|any|all|each|every|both|other|another|same|only|also|because|after|before|until|since|then|new|old|previous|former|next|last|first|second|friend|colleague)\b/i;
const SCOPED = new RegExp(`^(${ENVIRONMENT})[ ._](?=.)`, "i");

/** What a subject names, owner first: "the port of my API" is "Kim API port". */
function subjectOf(phrase: string, speaker?: string): { entity: string; scope?: string } | undefined {
  if (OURSELVES.test(phrase)) return { entity: PROJECT };
  if (/^i$/i.test(phrase)) return speaker === undefined ? undefined : { entity: speaker };
  const name = phrase
    .split(/ (?:of|for) /)
    .reverse()
    .map((part) => part.replace(/^(?:the|our) (?:current )?/i, "").replace(/'s\b/g, ""))
    .join(" ");
  const isOwn = /^my /i.test(name);
  const [prefix = "", scope] = SCOPED.exec(name) ?? [];
  const rest = name.slice(isOwn ? "my ".length : prefix.length);
  if (!NOUN_PHRASE.test(rest) || NO_NAME.test(rest) || !standsAlone(rest)) return undefined;
  if (VAGUE.has(wordsOf(rest).at(-1) ?? "") || (isOwn && speaker === undefined)) return undefined;
  if (new RegExp(`^${ENVIRONMENT}$`, "i").test(rest)) return { entity: rest, scope: rest };
  return { entity: isOwn ? `${speaker} ${rest}` : rest, ...(scope && { scope }) };
}

/** A clause in the plain present tense, and what the words that were taken out of it said. */
interface Marked {
  text: string;
  negated: boolean;
  timing: Timing | undefined;
  scope: string | undefined;
  /** It names a month. A change that is dated so may lie before what is known already. */
  dated: boolean;
}

const OPENER =
  /^(?:(?:ok|okay|yes|well|fyi|btw|by the way|note|update|correction|actually|remember)[,:]? )+/i;
const CHANGED =
  /(?:^| )(?:now|these days|nowadays|from now on|any ?more|recently|just|yesterday|as of today|(?:last|this) (?:week|month)),?(?= |$)/gi;
const IDLE = / (?:currently|still|by default|right now|at the moment)(?= |$)/g;
const SCOPE = new RegExp(
  `^(?:(?:in|on) (${ENVIRONMENT}),?|(${ENVIRONMENT}):) | \\(?(?:in|on|for) (?:the )?(${ENVIRONMENT}|CI)(?: environment)?\\)?$| \\((${ENVIRONMENT})\\)$`,
  "i",
);
const MONTH =
  / in (?:January|February|March|April|May|June|July|August|September|October|November|December)$/;
const DENIAL = / (?:(?:do|does) not|not|no longer)(?= )/;
const PAST = / (?:(was|were)(?! \w+ed (?:from|to) )|(prefer)red|(live|work)e?d) /;

function withoutMarks(clause: string): Marked {
  let text = clause
    .replace(/\*\*|[`"“”]|[.!。 ]+$/g, "")
    .replace(/’/g, "'")
    .replace(/n't\b/g, " not")
    .replace(/'m\b/g, " am")
    .replace(/'re\b/g, " are")
    .replace(/'ve\b/g, " have")
    .replace(OPENER, "")
    .replace(IDLE, "");
  const take = (mark: RegExp, put = ""): boolean => {
    const before = text;
    text = text.replace(mark, put).trim();
    return text !== before;
  };
  const changed = take(CHANGED) || take(/(?<=^(?:my|our) )new /i) || text.includes(" no longer ");
  const scope = SCOPE.exec(text)?.slice(1).find(Boolean);
  take(SCOPE);
  const dated = take(MONTH);
  const negated = take(DENIAL);
  const ended = take(/ used to be /, " is ") || take(/ used to /, " ");
  const past = take(PAST, PAST.exec(text)?.[1] ? " is " : " $2$3 ");
  return {
    text,
    negated,
    scope,
    dated,
    timing: ended ? "ended" : past ? "past" : changed ? "changed" : undefined,
  };
}
