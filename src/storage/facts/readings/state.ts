import { nameOf } from "../english/noun-phrase.ts";
import { STATES, VAGUE } from "../lexicon/nouns.ts";
import { participle } from "../lexicon/verbs.ts";
import { wordMap, wordSet } from "../lexicon/word-list.ts";
import { type Rule, type Statement, splitLimit, withoutArticle } from "./reading.ts";

const PLAIN = wordMap({
  enabled: "on true",
  disabled: "off false",
  required: "mandatory",
  automatic: "automated",
  allowed: "permitted",
  complete: "completed",
  cancelled: "canceled",
});
const UNHYPHENATED = /^(open|closed|read|full|part|case|in) (?=progress|source|only|time|\w*sensitive)/;

/** "I am off" and "we are free" are turns of phrase. */
const IMPERSONAL = wordSet("enabled payment activity permission opening status colour");

/** "The repo is public", "dark mode is off", "I am a vegetarian". */
export const state: Rule = (statement) => {
  const { thing } = statement;
  const said = complementOf(statement);
  if (said === undefined || VAGUE.has(thing.head)) return undefined;
  const { value, limit } = splitLimit(withoutArticle(said).toLowerCase().replace(UNHYPHENATED, "$1-"));
  const predicate = STATES.get(value);
  if (predicate === undefined || /\d/.test(limit ?? "")) return undefined;
  if (thing.head === "" && IMPERSONAL.has(predicate)) return [];
  // A proposal can be both approved and blocked, though its "status" is one of them.
  const holds = predicate === "status" && thing.head !== "status" ? "some" : "one";
  return [{ entity: nameOf(thing), predicate, value: PLAIN.get(value) ?? value, holds, qualifier: limit }];
};

function complementOf({ verb, object, passive }: Statement): string | undefined {
  if (/^(?:be|become|go|remain|stay)$/.test(verb)) return object;
  if (/^(?:set|default|turn|switch|make)$/.test(verb)) return object.replace(/^(?:to|back) /, "");
  return passive && /^$|^(?:for|in|on) /.test(object) ? `${participle(verb)} ${object}`.trim() : undefined;
}
