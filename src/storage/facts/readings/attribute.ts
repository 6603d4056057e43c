import { asAttribute, isName, nameOf, type Thing, thingOf } from "../english/noun-phrase.ts";
import { quantityIn } from "../english/quantities.ts";
import { ATTRIBUTES, OCCUPATIONS, PASSING, SEVERAL, STATES, VAGUE } from "../lexicon/nouns.ts";
import { participle } from "../lexicon/verbs.ts";
import { wordMap } from "../lexicon/word-list.ts";
import { wordsOf } from "../topic.ts";
import {
  type Reading,
  type Rule,
  type Statement,
  splitLimit,
  standsAlone,
  withoutArticle,
} from "./reading.ts";
import { categoryOf } from "./usage.ts";

const COPULA =
  /^(?:be|equal|remain|stay(?: at)?|(?:set|configure|default|pin|point) (?:to|at|as)|(?:stand|sit|cap) at) /;
const PLAIN = wordMap({
  enabled: "on true",
  disabled: "off false",
  required: "mandatory",
  automatic: "automated",
});

/** Nouns for a thing with a life of its own, which "is" may as well describe as identify. */
const CONCRETE =
  /^(?:database|cache|queue|backend|platform|storage|store|gateway|proxy|ci|host|registry|bucket|endpoint|branch|image|model|plan|office|car|gym|school|job|day|time|city|country|bank|wife|husband|partner|girlfriend|boyfriend|boss|manager|doctor|dentist|landlord|phone|window|memory|style|policy|strategy|schema|runtime|engine|compiler|type|role|channel|diet|colou?r|schedule)$/;

/** "The port is 8080", "the default branch is main", "my favourite film is Alien". */
export const attribute: Rule = (statement) => {
  const phrase = `${statement.verb} ${statement.object}`;
  const copula = COPULA.exec(phrase)?.[0];
  return copula ? readAttribute(statement, phrase.slice(copula.length)) : undefined;
};

export function readAttribute({ thing, vocabulary }: Statement, complement: string): Reading[] | undefined {
  if (thing.head === "") return undefined;
  const { entity, predicate } = asAttribute(thing);
  const known = isAttribute(thing) || vocabulary?.[predicate] !== undefined;
  if (!known && (VAGUE.has(thing.head) || SEVERAL.has(thing.head))) return undefined;

  const quantity = quantityIn(complement);
  const timed = /^(?:day|time|date|frequency)$/.test(quantity?.kind ?? "");
  const dated =
    timed &&
    /^(?:deadline|date|day|time|birthday|window|schedule|cadence|frequency|interval)$/.test(thing.head);
  const { value, limit } = dated
    ? { value: complement.replace(/^(?:on|at|in) /, ""), limit: undefined }
    : splitLimit(complement.replace(/^at (?=\d|http)|^with (?=\p{Lu})/u, ""));
  if (!standsAlone(value, 7) || (limit !== undefined && !standsAlone(limit))) return undefined;
  if (/^(?:in|on|at|for|with|from|by|under|behind|like|as) /.test(value)) return undefined;

  const measured =
    quantity?.before === "" &&
    (known
      ? !CONCRETE.test(thing.head) || /^(?:memory|window|storage|time|schedule)$/.test(thing.head)
      : !timed && quantity.kind === "count" && quantity.after === "" && !thing.agent);
  // "My usernames are …" starts a list, where "the retries are 3" gives a figure.
  if (!measured && !dated && thing.words.at(-1)?.toLowerCase() === `${thing.head}s` && !thing.agent)
    return undefined;
  const bare = withoutArticle(value);
  const category = categoryOf(bare);
  const named =
    !timed && (isName(bare) || category !== undefined || /^\S*[\w][./:@_-]\S*$|^[/~#.]\S+$/.test(bare));
  const free =
    known && !timed && takesAnyWord(thing, predicate) && !PASSING.has(bare) && isPlain(value, predicate);
  if (!(dated || measured || free || (named && (known || !thing.agent)))) return undefined;
  return [versioned({ entity, predicate, value: bare, holds: "one", ...(limit && { qualifier: limit }) })];
}

function isAttribute(thing: Thing): boolean {
  const words = wordsOf(thing.words.slice(-2).join(" "));
  return (
    ATTRIBUTES.has(words.at(-1) ?? thing.head) ||
    ATTRIBUTES.has(thing.head) ||
    isFavourite(thing) ||
    /^(?:max|min)$/.test(words[0] ?? "")
  );
}

function isFavourite({ words, head }: Thing): boolean {
  return !VAGUE.has(head) && words.some((word) => /^(?:favou?rite|preferred|preference|go-to)$/.test(word));
}

/** "The log level is debug" gives a value, where "the database is slow" and "the timeout is short" don't. */
function takesAnyWord(thing: Thing, predicate: string): boolean {
  if (
    isFavourite(thing) ||
    thing.words.some((word) => /^(?:default|main|primary|base|release|target)$/i.test(word))
  )
    return true;
  if (/^(?:strategy|policy|colou?r|bucket|host|style|schema|plan)$/.test(predicate))
    return thing.words.length > 1;
  return (
    !CONCRETE.test(thing.head) &&
    !/^(?:port|timeout|limit|size|price|cost|rent|rate|budget|deadline|version|age|salary|coverage|temperature|weight|count|number)$/.test(
      thing.head,
    )
  );
}

function isPlain(value: string, predicate: string): boolean {
  if (/^(?:quite|pretty|well|rather|fairly|super|much)\b/.test(value)) return false;
  if (/fav|prefer|go-to/.test(predicate)) return value.split(" ").length <= 4;
  return (
    /^(?:the (?:\S+ ){1,2}team|\S+(?: \S+)?)$/.test(value) &&
    !/^an? |(?:\w{3}ed|ing|ly|ful|ous|ant|ble)\b/.test(value.replace(/^(?:warning|rolling|stable)$/, ""))
  );
}

/** "The Node version is 20" says the same as "we use Node 20". */
export function versioned(fact: Reading): Reading {
  if (fact.predicate !== "version") return fact;
  const words = fact.entity.split(" ");
  const product = words.at(-1) ?? "";
  const category = categoryOf(product);
  if (category === undefined) return fact;
  const value = `${product} ${fact.value.replace(/^(?:version )?v?/, "")}`;
  return {
    ...fact,
    entity: nameOf({ words: words.slice(0, -1) }),
    predicate: category,
    value,
    holds: "some",
  };
}

/** "Dana is the tech lead", "pnpm is our package manager". */
export const identity: Rule = (statement) => {
  const { verb, subject, object, speaker, thing } = statement;
  const [, duty] = /^be (on[- ]call.*)$/.exec(`${verb} ${object}`) ?? [];
  if (!/^(?:be|become)$/.test(verb) || !(duty || /^(?:the|our|my|\S+'s) /.test(object))) return undefined;
  const role = thingOf(duty?.replace(/^on call/, "on-call") ?? object, speaker);
  const named = thing.agent || !subject.includes(" ") || categoryOf(subject) !== undefined;
  if (!role || !named || thing.words.length === 0 || isAttribute(thing)) return undefined;
  if (!duty && !isAttribute(role) && !OCCUPATIONS.has(role.head)) return undefined;
  if (/^my (?:favou?rite|go-to)$/.test(object)) return [];
  const qualified = {
    ...(role.scope && { qualifier: role.scope }),
    ...(role.timing && { timing: role.timing }),
  };
  return [{ ...asAttribute(role), value: nameOf(thing), holds: "one", ...qualified }];
};

/** "The repo is public", "dark mode is off", "I am a vegetarian". */
export const state: Rule = ({ verb, object, thing, passive }) => {
  const done =
    passive && /^$|^(?:for|in|on) /.test(object) ? `${participle(verb)} ${object}`.trim() : undefined;
  const said = /^(?:be|become|go|remain|stay)$/.test(verb)
    ? object
    : /^(?:set|default|turn|switch|make)$/.test(verb)
      ? object.replace(/^(?:to|back) /, "")
      : done;
  if (said === undefined) return undefined;
  const { value, limit } = splitLimit(
    withoutArticle(said)
      .toLowerCase()
      .replace(/^(open|closed|read|full|part|case) (?=source|only|time|\w*sensitive)/, "$1-"),
  );
  const predicate = STATES.get(value);
  if (predicate === undefined || VAGUE.has(thing.head) || /\d/.test(limit ?? "")) return undefined;
  if (thing.head === "" && /^(?:enabled|payment|activity|permission)$/.test(predicate)) return [];
  return [
    {
      entity: nameOf(thing),
      predicate,
      value: PLAIN.get(value) ?? value,
      holds: "one",
      ...(limit && { qualifier: limit }),
    },
  ];
};
