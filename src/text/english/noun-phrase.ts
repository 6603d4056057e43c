import type { Timing } from "../../core/records/fact.ts";
import { CATEGORIES } from "../lexicon/categories.ts";
import { COMPOUNDS, ENVIRONMENT, GENERIC, PLATFORM } from "../lexicon/nouns.ts";
import { anyOf, wordSet } from "../lexicon/word-list.ts";
import { PROJECT, singular } from "./topic.ts";

/** What a noun phrase names, with its owner first: "the port of my API" is `["Dana", "API", "port"]`. */
export interface Thing {
  /** Empty for "we". */
  words: string[];
  /** The last word, in lower case and singular. */
  head: string;
  /** "I", "we", or nothing but a name. */
  agent: boolean;
  /** The environment named in it, as in "the staging database". */
  scope?: string | undefined;
  /** From "the new …" and "the old …". */
  timing?: Timing | undefined;
}

const LONGEST = 7;
const OURSELVES = /^(?:we|(?:the|this|our) (?:whole )?(?:project|team|codebase|company))$/i;

/** With one of these in it, a phrase needs its context to be understood, or is more than a noun phrase. */
const UNRESOLVED =
  wordSet(`it its this that these those there here he she they you his her their your him them us
  me i we what which who how why where when while because as than and or but so not no some any many most few
  several another other one someone something everything nothing anything everyone nobody everybody a an both
  such same only to with about like is are was were be has have had do does did can just
  since except into two three`);

const SCOPE_BEFORE = new RegExp(
  `^(${ENVIRONMENT})(?: environment)?(?:'s)?[ ._](?=\\S)(?!team|environment$)`,
  "i",
);
const SCOPE_AFTER = new RegExp(` (?:in|on|for) (?:the )?(${ENVIRONMENT}|${PLATFORM})(?: environment)?$`, "i");
const ENVIRONMENT_ALONE = new RegExp(`^(${ENVIRONMENT})(?: environment)?$`, "i");
const AGE = new RegExp(`\\b${anyOf("new current old previous former original")} (?=\\S)`);

/** Undefined when the phrase is a pronoun, is indefinite, or is no simple noun phrase. */
export function thingOf(phrase: string, speaker: string | undefined): Thing | undefined {
  if (OURSELVES.test(phrase)) return { words: [], head: "", agent: true };
  if (/^i$/i.test(phrase))
    return speaker === undefined ? undefined : { words: [speaker], head: "", agent: true };

  const age = AGE.exec(phrase)?.[0].trim();
  const after = SCOPE_AFTER.exec(phrase);
  let scope = after?.[1];
  const parts = phrase
    .slice(0, after?.index)
    .replace(AGE, "")
    .split(/ (?:of|for|on|in|at) /)
    .reverse()
    .map((part) => {
      const bare = part.replace(
        /^(?:the|our|all(?: the| our)?|each|every|this(?= (?:repo|project|app|service))) /i,
        "",
      );
      const before = SCOPE_BEFORE.exec(bare);
      scope ??= before?.[1];
      return bare.slice(before?.[0].length).replace(/'s?(?= |$)/g, "");
    });
  const words = parts.join(" ").split(" ");
  if (words.length > LONGEST || words.some(isUnresolved)) return undefined;
  if (speaker === undefined && words.some(isMy)) return undefined;
  if (words.length === 1 && GENERIC.has(singular(words[0] ?? "")) && !phrase.endsWith("s")) return undefined;
  scope ??= ENVIRONMENT_ALONE.exec(words.join(" "))?.[1];

  return {
    words: words.map((word) => (isMy(word) ? (speaker ?? word) : word)),
    head: singular(/[^._-]*$/.exec(words.at(-1) ?? "")?.[0].toLowerCase() ?? ""),
    agent: isName(phrase),
    scope,
    timing: age === undefined || age === "current" ? undefined : age === "new" ? "changed" : "past",
  };
}

function isMy(word: string): boolean {
  return word === "my" || word === "My";
}

function isUnresolved(word: string, at: number): boolean {
  const label = at > 0 && /^[A-Z]{1,2}$/.test(word) && word !== "I";
  return (!label && UNRESOLVED.has(word.toLowerCase())) || !/^[\p{L}\p{N}_.@/#+$:-]+$/u.test(word);
}

/** One to four capitalised words, such as "Dana Reyes" or "Bank of Ireland". */
export function isName(phrase: string): boolean {
  return /^\p{Lu}[\p{L}\p{N}.&'-]*(?:,? (?:(?:of|de|van|&) )?[\p{Lu}\d][\p{L}\p{N}.&'-]*){0,3}$/u.test(
    phrase,
  );
}

export function nameOf({ words }: Pick<Thing, "words">): string {
  return words.join(" ") || PROJECT;
}

/** Parts "API rate limit" into the entity "API" and the predicate "rate limit". */
export function asAttribute({ words }: Thing): { entity: string; predicate: string } {
  const parts = words.length === 1 ? (words[0] ?? "").split(/\.(?=[^.]+$)/) : words;
  const lower = parts.map((word) => word.toLowerCase());
  const liked = lower.findIndex((word) => /^(?:favou?rite|preferred|go-to)$/.test(word));
  const compound = COMPOUNDS.has(lower.slice(-2).join(" ")) || CATEGORIES.has(lower.slice(-2).join(" "));
  const cut = liked >= 0 ? liked : compound ? -2 : -1;
  return { entity: nameOf({ words: parts.slice(0, cut) }), predicate: lower.slice(cut).join(" ") };
}
