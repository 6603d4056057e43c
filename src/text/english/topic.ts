import type { FactSettings } from "../../core/settings.ts";
import { SYNONYMS } from "../lexicon/nouns.ts";
import { wordSet } from "../lexicon/word-list.ts";

/** The entity of "we", and of statements that name none. It adds no word to a topic. */
export const PROJECT = "project";

const SILENT = wordSet(`the an our of for to in on at by with is are s this current count number value setting
  ${PROJECT} we codebase`);

/** "The billing service" is "billing", though "the service" alone is something. */
const CLASSIFIERS = wordSet(
  "service server app job flag feature meeting provider tool period environment env",
);

const PHRASES: [RegExp, string][] = [
  [/\bgo-to\b/, "preferred"],
  [/\b(time|stand|back|front|on|e|log|check)[- ](out|zone|up|end|call|mail|in)\b/g, "$1$2"],
  [/\btest(?:ing)? (?:framework|runner|library)\b/, "test"],
  [/\bmessage (?:broker|queue)\b/, "queue"],
  [/\b(?:cloud|hosting) provider\b/, "host"],
  [/\boperating system\b/, "os"],
  [/\b(?:programming|primary|main) (language|database)\b/, "$1"],
  [/\b(email|ip) address\b/, "$1"],
  [/\b(?:lives?|based|located) in\b/, "location"],
  [/\bworks? (?:at|for)\b/, "employer"],
  [/\b(?:due|deadline) (?:date|day)\b/, "deadline"],
];

const ANY_PHRASE = new RegExp(PHRASES.map(([phrase]) => phrase.source).join("|"));
const ONE_WORD = /^[A-Za-z][a-z]+$/;

/**
 * The words of a name, however it is cased, joined or inflected. A digit or a lone letter stays attached to
 * the word before it, so that "node 1" and "node 2" share no word.
 */
export function wordsOf(name: string): string[] {
  return (ONE_WORD.test(name) ? [name.toLowerCase()] : split(name))
    .filter((word) => word !== "" && !SILENT.has(word))
    .map((word) => SYNONYMS.get(word) ?? SYNONYMS.get(singular(word)) ?? singular(word));
}

function split(name: string): string[] {
  const spaced = name
    .replace(/(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/gu, " ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]s\b|^a /gu, "")
    .replace(/_|\.(?!\d)/g, " ");
  return (ANY_PHRASE.test(spaced) ? PHRASES : [])
    .reduce((text, [phrase, word]) => text.replace(phrase, word), spaced)
    .replace(/(?<=\p{L})[ #-]{1,2}(?=\d|\p{L}(?!\p{L}))/gu, "")
    .split(/[^\p{L}\p{N}+#.]+/u);
}

export function singular(word: string): string {
  if (word.length < 4 || /(?:ss|us|is)$/.test(word)) return word;
  return word.replace(/ies$/, "y").replace(/(?<=ss|x|sh|[nt]ch)es$|s$/, "");
}

/**
 * What a fact is about, as a sorted set of words. "The API's port", "the port of the API" and `api.port`
 * are then one topic, wherever a reader would draw the line between entity and predicate.
 * Each member of a many-valued predicate is a topic of its own.
 */
export function topicOf(entity: string, predicate: string, member?: string): string {
  const words = spell([...withoutClassifiers(wordsOf(entity)), ...withoutClassifiers(wordsOf(predicate))]);
  return member === undefined ? words : `${words}: ${member}`;
}

function withoutClassifiers(words: string[]): string[] {
  const telling = words.filter((word) => !CLASSIFIERS.has(word));
  return telling.length > 0 ? telling : words;
}

function spell(words: string[]): string {
  return [...new Set(words)].sort().join(" ");
}

/**
 * The topic under each of its entity's names, the main name first. Aliases are applied when facts are read,
 * so one that is added today also joins what was stored before.
 */
export function spellingsOf(topic: string, aliases: FactSettings["aliases"]): [string, ...string[]] {
  if (aliases === undefined) return [topic];
  const [head = "", ...member] = topic.split(": ");
  const words = head.split(" ");
  for (const [main, others] of Object.entries(aliases)) {
    const names = [main, ...others].map((name) => withoutClassifiers(wordsOf(name)));
    const [used] = names
      .filter((name) => name.length > 0 && name.every((word) => words.includes(word)))
      .sort((a, b) => b.length - a.length);
    if (!used) continue;
    const rest = words.filter((word) => !used.includes(word));
    const [first = topic, ...more] = names.map((name) => [spell([...rest, ...name]), ...member].join(": "));
    return [first, ...more];
  }
  return [topic];
}
