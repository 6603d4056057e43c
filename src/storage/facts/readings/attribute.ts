import { asAttribute, isName, type Thing } from "../english/noun-phrase.ts";
import { type Quantity, quantityIn } from "../english/quantities.ts";
import { ATTRIBUTES, PASSING, SEVERAL, VAGUE } from "../lexicon/nouns.ts";
import { wordSet } from "../lexicon/word-list.ts";
import { wordsOf } from "../topic.ts";
import {
  type Reading,
  type Rule,
  type Statement,
  splitLimit,
  standsAlone,
  withoutArticle,
} from "./reading.ts";
import { categoryOf, versioned } from "./usage.ts";

const COPULA =
  /^(?:be|equal|remain|stay(?: at)?|(?:set|configure|default|pin|point) (?:to|at|as)|(?:stand|sit|cap) at) /;
const PREPOSITIONAL = /^(?:in|on|at|for|with|from|by|under|behind|like|as) /;
const IDENTIFIER = /^(?!non-)\S*\w[./:@_-]\S*$|^[/~#.]\S+$/;
const FAVOURITE = /^(?:favou?rite|preferred|preference|go-to)$/;
const CHOSEN = /^(?:default|main|primary|base|release|target)$/i;
const REMARK = /^(?:an?|quite|pretty|well|rather|fairly|super|much)\b|(?:\w{3}ed|ing|ly|ful|ous|ant|ble)\b/;

/** Things with a life of their own, which "is" may as well describe as identify. */
const CONCRETE = wordSet(`database cache queue backend platform store gateway proxy ci host registry bucket
  endpoint branch image model plan office car gym school job day city country bank wife husband partner
  girlfriend boyfriend boss manager doctor dentist landlord phone style policy strategy schema runtime engine
  compiler type role channel diet colour color`);

/** Attributes whose value is a figure, so that a word after "is" only remarks on it. */
const FIGURES =
  wordSet(`port timeout limit size price cost rent rate budget deadline version age salary coverage
  temperature weight count number memory window storage time schedule`);

/** Concrete nouns that become attributes once their owner is named: "the retry policy". */
const OWNED = wordSet("strategy policy colour color bucket host style schema plan");
const DATES = wordSet("deadline date day time birthday window schedule cadence frequency interval");

/** "The port is 8080", "the default branch is main", "my favourite film is Alien". */
export const attribute: Rule = (statement) => {
  const { verb, passive, thing, object } = statement;
  // A branch is known by its name alone, where a database has both a name and a make.
  const isNamed = passive && /^(?:call|name)$/.test(verb) && /^(?:branch|bucket)$/.test(thing.head);
  const phrase = `${isNamed ? "be" : verb} ${object}`;
  const copula = COPULA.exec(phrase)?.[0];
  return copula ? readAttribute(statement, phrase.slice(copula.length)) : undefined;
};

/** Reads `complement` as the value of what the subject names, if it is a value and not a remark. */
export function readAttribute({ thing, vocabulary }: Statement, complement: string): Reading[] | undefined {
  if (thing.head === "") return undefined;
  const named = asAttribute(thing);
  const known = isAttribute(thing) || Object.hasOwn(vocabulary ?? {}, named.predicate);
  if (!known && (VAGUE.has(thing.head) || SEVERAL.has(thing.head))) return undefined;

  const quantity = quantityIn(complement);
  if (quantity && isTime(quantity)) {
    const value = complement.replace(/^(?:on|at|in) /, "");
    const dated = DATES.has(thing.head) && standsAlone(value, 7) && !PREPOSITIONAL.test(value);
    return dated ? [{ ...named, value: withoutArticle(value), holds: "one" }] : undefined;
  }

  const { value, limit } = splitLimit(complement.replace(/^at (?=\d|http)|^with (?=\p{Lu})/u, ""));
  if (!standsAlone(value, 7) || PREPOSITIONAL.test(value)) return undefined;
  if (limit !== undefined && !standsAlone(limit)) return undefined;
  if (!isFigure(thing, known, quantity) && !isWordValue(thing, known, value)) return undefined;
  return [versioned({ ...named, value: withoutArticle(value), holds: "one", qualifier: limit })];
}

export function isAttribute(thing: Thing): boolean {
  const words = wordsOf(thing.words.slice(-2).join(" "));
  const bounded = words[0] === "max" || words[0] === "min";
  return ATTRIBUTES.has(words.at(-1) ?? "") || ATTRIBUTES.has(thing.head) || bounded || isFavourite(thing);
}

function isFavourite({ words, head }: Thing): boolean {
  return !VAGUE.has(head) && words.some((word) => FAVOURITE.test(word));
}

/** "Jo March" is a name. */
function isTime({ kind, before }: Quantity): boolean {
  return /^(?:day|time|date|frequency)$/.test(kind) && !isName(before);
}

/** An unknown noun takes a bare number, though a small one after a name is an age. */
function isFigure(thing: Thing, known: boolean, quantity: Quantity | undefined): boolean {
  if (quantity?.before !== "") return false;
  if (known) return !CONCRETE.has(thing.head);
  return quantity.kind === "count" && quantity.after === "" && (!thing.agent || /\d{3}/.test(quantity.text));
}

/** "The log level is debug" gives a value, where "the database is slow" and "the timeout is short" don't. */
function isWordValue(thing: Thing, known: boolean, value: string): boolean {
  const startsList = !thing.agent && thing.words.at(-1)?.toLowerCase() === `${thing.head}s`;
  if (startsList) return false;
  const bare = withoutArticle(value);
  if (isName(bare) || IDENTIFIER.test(bare) || categoryOf(bare)) return known || !thing.agent;
  if (!known || PASSING.has(bare)) return false;
  if (isFavourite(thing)) return value.split(" ").length <= 4;

  const short = /^(?:the (?:\S+ ){1,2}team|\S+(?: \S+)?)$/.test(value);
  if (!short || (REMARK.test(value) && value !== "warning" && value !== "rolling")) return false;
  if (thing.words.some((word) => CHOSEN.test(word))) return true;
  return OWNED.has(thing.head)
    ? thing.words.length > 1
    : !CONCRETE.has(thing.head) && !FIGURES.has(thing.head);
}
