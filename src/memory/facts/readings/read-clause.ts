import type { Vocabulary } from "../../../core/settings.ts";
import {
  ANYONE,
  ATTRIBUTES,
  asAttribute,
  CHANGE_VERBS,
  type Clause,
  isName,
  nameOf,
  OCCUPATIONS,
  PASSING,
  participle,
  type Quantity,
  quantityIn,
  SEVERAL,
  STATES,
  singular,
  TASTES,
  type Thing,
  thingOf,
  VAGUE,
  wordMap,
  wordSet,
  wordsOf,
} from "../../../text/index.ts";
import { measure } from "./measure.ts";
import {
  type Reading,
  type Rule,
  type Statement,
  splitLimit,
  standsAlone,
  withoutArticle,
} from "./reading.ts";
import { relation } from "./relation.ts";
import { restate } from "./restate.ts";
import { duty, role } from "./roles.ts";
import { categoryOf, readUse, usage, versioned } from "./usage.ts";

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
const attribute: Rule = (statement) => {
  const { verb, passive, thing, object } = statement;
  // A branch is known by its name alone, where a database has both a name and a make.
  const isNamed = passive && /^(?:call|name)$/.test(verb) && /^(?:branch|bucket)$/.test(thing.head);
  const phrase = `${isNamed ? "be" : verb} ${object}`;
  const copula = COPULA.exec(phrase)?.[0];
  return copula ? readAttribute(statement, phrase.slice(copula.length)) : undefined;
};

/** Reads `complement` as the value of what the subject names, if it is a value and not a remark. */
function readAttribute({ thing, vocabulary }: Statement, complement: string): Reading[] | undefined {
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

function isAttribute(thing: Thing): boolean {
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

const COMPARISON = / (?:over|rather than|instead of|better than|more than|(?<!^to) ?to) /;

/** "Prefers tabs to spaces", "likes tea best". Only options of one kind exclude each other. */
const preference: Rule = ({ verb, object, thing, passive }) => {
  const ranked = /^(?:like|love|enjoy)$/.test(verb) && / (?:better|best|more|most)(?: than |$)/.test(object);
  if (passive || !(ranked || /^(?:prefer|favou?r)$/.test(verb))) return undefined;
  return readPreference(nameOf(thing), object.replace(/ (?:better|best|more|(?:the )?most)$/, ""));
};

function readPreference(entity: string, phrase: string): Reading[] {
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

const ADOPTING = wordSet("switch migrate upgrade downgrade convert");

/** When one of these moves, it is in a new place and has not become a new thing. */
const MOVABLE = wordSet("office headquarter database host bucket file config doc script module");

/** "The port changed to 9090", "we upgraded to Node 22", "billing migrated to MySQL". */
const change: Rule = (statement) => {
  const { verb, object, thing } = statement;
  if (!CHANGE_VERBS.has(verb)) return undefined;
  const value = verb === "become" ? object : /^(?:to|at|in) (?:using )?(.+)$/.exec(object)?.[1];
  if (value === undefined) return undefined;

  if (isNewVersion(statement, value)) {
    return [versioned({ entity: nameOf(thing), predicate: "version", value, holds: "one" })];
  }
  if (categoryOf(value.split(/ (?:for|as) /)[0] ?? "")) return adoption(statement, value, !statement.former);
  if (changesRole(statement) || isNewSite(statement, value)) return undefined;
  const adopted = ADOPTING.has(verb) && standsAlone(value) && !/^\d|team$/.test(value);
  return readAttribute(statement, value) ?? (adopted ? adoption(statement, value, false) : undefined);
};

function isNewVersion({ verb, thing }: Statement, value: string): boolean {
  if (thing.head === "version" || !/^(?:version )?v?\d+(?:\.[\dx]+)*$/.test(value)) return false;
  const product = categoryOf(thing.words.at(-1) ?? "") !== undefined;
  return product || /^(?:upgrade|downgrade|pin|roll)$/.test(verb) || /^v|\..*\./.test(value);
}

/** "Moved to port 81" and "to eu-west-1" name the attribute with the value, which the rule for measures reads. */
function isNewSite({ thing }: Statement, value: string): boolean {
  const { kind, before } = quantityIn(value) ?? {};
  return before === "" && (kind === "port" || kind === "region") && thing.head !== kind;
}

/** Whether it tells of a new place, job, owner or name, which the rule for roles reads. */
function changesRole({ verb, thing }: Statement): boolean {
  if (verb === "reassign" || verb === "hand") return true;
  if (verb === "rename") return !/^(?:branch|bucket|name)$/.test(thing.head);
  if (/^(?:move|relocate|migrate)$/.test(verb) && MOVABLE.has(thing.head)) return true;
  return thing.agent && /^(?:move|relocate|promote|become|transfer)$/.test(verb);
}

/** What a person switches to is both what they use and what they prefer. */
function adoption(statement: Statement, value: string, sole: boolean): Reading[] {
  const { verb, thing } = statement;
  const personal = verb === "switch" && thing.head === "" && thing.words.length > 0;
  const liked = personal ? readPreference(nameOf(thing), value).filter((fact) => fact.holds === "one") : [];
  // In "Postgres was upgraded to Postgres 16" the user is the project.
  const user = categoryOf(nameOf(thing)) ? { ...statement, thing: { ...thing, words: [] } } : statement;
  return [...readUse(user, value, sole), ...liked];
}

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
const state: Rule = (statement) => {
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

/** The value first and the attribute after it: "Dana is the tech lead", "pnpm is our package manager". */
const identity: Rule = ({ verb, subject, object, speaker, thing }) => {
  const onCall = /^on[- ]call/.test(object);
  if (verb !== "be" && verb !== "become") return undefined;
  if (!onCall && !/^(?:the|our|my|\S+'s) /.test(object)) return undefined;

  const post = thingOf(object.replace(/^on call/, "on-call"), speaker);
  const named = thing.agent || !subject.includes(" ") || categoryOf(subject) !== undefined;
  if (!post || !named || thing.words.length === 0 || isAttribute(thing)) return undefined;
  if (!onCall && !isAttribute(post) && !OCCUPATIONS.has(post.head)) return undefined;
  if (/^my (?:favou?rite|go-to)$/.test(object)) return [];
  const { scope: qualifier, timing } = post;
  return [{ ...asAttribute(post), value: nameOf(thing), holds: "one", qualifier, ...(timing && { timing }) }];
};

const POINTS_ELSEWHERE = /^(?:it|that|this|these|those|them|you|your|how|what|so|some|something)\b/;

/** From the most specific shape to the most general. */
const RULES: Rule[] = [preference, state, identity, attribute, change, duty, measure, role, usage, relation];

export function readClause(clause: Clause, speaker: string | undefined, vocabulary?: Vocabulary): Reading[] {
  const subject = clause.subject || impliedSubject(clause);
  const thing = subject === undefined ? undefined : thingOf(subject, speaker);
  if (!thing || ANYONE.has(thing.head)) return [];
  if (thing.head === "" && POINTS_ELSEWHERE.test(clause.object)) return [];
  const statement = restate(Object.assign({ thing, speaker, vocabulary }, clause));
  if (statement.verb === "be" && VAGUE.has(statement.thing.head) && statement.thing.words.length === 1)
    return [];
  for (const rule of RULES) {
    const readings = rule(statement);
    if (readings) return readings.map((reading) => completed(reading, statement));
  }
  return [];
}

/** A note in the past tense is about its writer. An order states a fact only when it names a known tool. */
function impliedSubject({ verb, object, timing, bare, negated }: Clause): string | undefined {
  if (
    /^(?:prefer|live|work)$/.test(verb) ||
    (/^(?:move|relocate)$/.test(verb) && /^to \p{Lu}/u.test(object) && !categoryOf(object.slice(3)))
  )
    return "I";
  if (timing === "changed" && !bare && verb !== "set") return "we";
  const tool = verb === "use" ? object.split(/,| (?:for|to|instead) /)[0] : / ?with (\S+)$/.exec(object)?.[1];
  return (bare || negated) && tool !== undefined && categoryOf(tool) !== undefined ? "we" : undefined;
}

function completed(reading: Reading, { thing, scope, negated, timing, additive }: Statement): Reading {
  const qualifiers = [thing.scope, scope, reading.qualifier].filter((qualifier) => qualifier);
  return {
    negated,
    timing: additive ? undefined : (thing.timing ?? timing),
    ...reading,
    qualifier: qualifiers.join(", ") || undefined,
    holds: additive && reading.holds === "one" ? "some" : reading.holds,
  };
}
