import { isName, nameOf } from "../english/noun-phrase.ts";
import { TASTES } from "../lexicon/categories.ts";
import { singular } from "../topic.ts";
import { type Reading, type Rule, splitLimit, standsAlone, withoutArticle } from "./reading.ts";
import { categoryOf } from "./usage.ts";

const COMPARISON = / (?:over|rather than|instead of|better than|more than|(?<!^to) ?to) /;

/** "Prefers tabs to spaces", "likes tea best". Only options of one kind exclude each other. */
export const preference: Rule = ({ verb, object, thing, passive }) => {
  const ranked = /^(?:like|love|enjoy)$/.test(verb) && / (?:better|best|more|most)(?: than |$)/.test(object);
  if (passive || !(ranked || /^(?:prefer|favou?r)$/.test(verb))) return undefined;
  return readPreference(nameOf(thing), object.replace(/ (?:better|best|more|(?:the )?most)$/, ""));
};

export function readPreference(entity: string, phrase: string): Reading[] {
  const unwanted = /^(?:no|not to use|not using) (.+)/.exec(phrase)?.[1];
  if (unwanted) return readPreference(entity, unwanted).map((fact) => ({ ...fact, negated: true }));
  const [first = "", second] = phrase
    .replace(/^(?:(?:to )?be \w+ed (?:by|via|on|over|through)|to use|using|to) /, "")
    .split(COMPARISON);
  const chosen = optionOf(first);
  if (!standsAlone(chosen.value)) return [];
  const other = second === undefined ? undefined : optionOf(second);
  const qualifier = chosen.limit ?? other?.limit;
  const fact = (value: string): Reading => {
    const kind = kindOf(value);
    const predicate = kind ? `preferred ${kind}` : "preference";
    const restated = qualifier !== undefined && kind !== undefined && qualifier.startsWith(kind.slice(0, 5));
    return {
      entity,
      predicate,
      value,
      holds: kind ? "one" : "some",
      ...(qualifier && !restated && { qualifier }),
    };
  };
  const preferred = fact(chosen.value);
  const passedOver = other && standsAlone(other.value) ? fact(other.value) : undefined;
  if (!passedOver || (preferred.holds === "one" && passedOver.predicate === preferred.predicate))
    return [preferred];
  return [preferred, { ...passedOver, negated: true }];
}

/** In "working in the office" the preposition belongs to the option, and in "tabs in Go" it limits it. */
function optionOf(phrase: string): { value: string; limit: string | undefined } {
  const [, sent, channel] = /^(\w+s) (?:by|via) (\w+)$/.exec(phrase) ?? [];
  if (channel) return { value: channel, limit: sent };
  const { value, limit } = splitLimit(phrase);
  const activity = /^(?:\w+ing|work|meet|sit|travel|be \w+)$/.test(value);
  // In "replies in German" it is the second part that is chosen.
  const manner = limit !== undefined && kindOf(value) === undefined && isName(limit) && !categoryOf(limit);
  if (manner) return { value: `${limit} ${withoutArticle(value)}`, limit: undefined };
  return activity ? { value: phrase, limit: undefined } : { value: withoutArticle(value), limit };
}

/** What an option is an option for: "theme" for "dark mode". */
function kindOf(option: string): string | undefined {
  const words = option.toLowerCase().split(" ");
  const head = words.at(-1) ?? "";
  const known = TASTES.get(option.toLowerCase()) ?? categoryOf(option) ?? TASTES.get(head);
  if (known || words.length === 1) return known;
  const modifier = words.map((word) => TASTES.get(word)).find((kind) => kind !== undefined);
  if (modifier === "cuisine")
    return /^(?:food|cuisine|cooking|dishes|restaurants?)$/.test(head) ? modifier : undefined;
  if (modifier === "seat" || modifier === "length") return modifier;
  return modifier && `${singular(head)} ${modifier}`;
}
