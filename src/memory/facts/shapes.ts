import type { Holds } from "../../core/records/fact.ts";
import type { Vocabulary } from "../../core/settings.ts";
import {
  ATTRIBUTES,
  CATEGORIES,
  categoryOf,
  NO_PLACES,
  PROJECT,
  quantityIn,
  STATES,
  singular,
  TASTES,
  WORDED_ATTRIBUTES,
  wordsOf,
} from "../../text/index.ts";

// Every sentence shape that is read without a model. A wrong fact marks a true one as outdated, so a shape belongs
// here only if it has a single meaning: "I work at Dell" names an employer, and "I joined Planet Fitness" may not.

export interface Reading {
  entity: string;
  predicate: string;
  value: string;
  holds: Holds;
  qualifier?: string | undefined;
}

interface Shape {
  /** Matches a whole clause in the present tense. Its groups are `subject` ("we" if absent), `value` and `detail`. */
  pattern: RegExp;
  /** Undefined when the parts are not of the kind that the shape is about. */
  read(entity: string, value: string, detail: string | undefined): Reading | undefined;
  /** The wording itself says that something changed. */
  changes?: boolean;
}

const IS = "(?:is|are|am)";
const DID = "(?:(?:has|have|was|were) )?(?:been )?";
const ALTERED =
  "(?:changed|moved|raised|lowered|increased|decreased|reduced|bumped|cut|extended|shortened|set|switched|updated|renamed|pushed|went up|went down)";
const ADOPTED = "(?:switched|migrated|moved|upgraded|downgraded)";
const FROM_TO = "(?:back |over )?(?:from .+? )?to";

const NAME = /^\p{Lu}[\p{L}\p{N}.&'-]*(?:,? (?:(?:of|de|van|&) )?[\p{Lu}\d][\p{L}\p{N}.&'-]*){0,3}$/u;
const ADDRESS = /^\d+ \p{Lu}\p{L}+(?: \p{Lu}\p{L}+){1,2}$/u;
const IDENTIFIER = /^\S*\w[./:@_]\w\S*$|^[/~#.]\S+$|^\S+-\S*[\dA-Z]\S*$/;
const TEAM = /^\S+ team$/;
const FEW_WORDS =
  /^(?!to |no )[\p{L}\p{N}.+#-]+(?: (?!(?:to|in|on|at|for|with|but|too|more|than)\b)[\p{L}\p{N}.+#-]+){0,2}$/u;
const FAVOURITE = /\b(?:favou?rite|preferred) /;

/** In the order in which they are tried. In a template, S is the subject, V the value and D a detail. */
export const SHAPES: readonly Shape[] = [
  shape("S ?= ?V", setting),
  shape("S: V", (entity, value) => attribute(entity, value)),
  shape(`S (?:listens?|runs?|${IS}(?: running| listening)?) on port V`, port),
  change(`S ${DID}${ALTERED} ${FROM_TO} port V`, port),
  change(`we ${DID}${ALTERED} S ${FROM_TO} port V`, port),
  shape(`S ${IS} (?:set to |called )?V(?: for D)?`, (entity, value, qualifier) => {
    const reading = attribute(entity, value) ?? state(entity, value);
    return reading && FEW_WORDS.test(qualifier ?? "all") ? { ...reading, qualifier } : undefined;
  }),
  shape(`V ${IS} (?=the |our |my )S`, (entity, value) =>
    NAME.test(value) || categoryOf(value) ? attribute(entity, value) : undefined,
  ),
  change(`we ${DID}${ALTERED} S ${FROM_TO} V`, attribute),
  change(`S ${DID}${ALTERED} ${FROM_TO} V`, attribute),

  shape(`S ${IS} (?:kept|retained) for V`, measured("retention", "duration")),
  shape(`S (?:expires? (?:after|in)|${IS} valid for) V`, measured("lifetime", "duration")),
  shape("S times? out after V", measured("timeout", "duration")),
  shape(`S ${IS} due (?:in|within) V`, measured("due", "duration")),
  shape("S costs? V", measured("price", "price")),
  shape(
    "(?=the |our )S (?:has|have|runs?|allows?) (?<value>\\d+) (?<detail>[a-z]+s)",
    (entity, value, detail = "") => one(entity, detail, value),
  ),
  shape("S (?<detail>deploy|release|ship|meet)s? (?:on )?V", schedule),
  shape("(?!I |we )S (?:runs?|starts?) (?:on |at )?V", schedule),

  shape(`S (?:uses?|${IS} using) V(?: for D)?`, tool("some")),
  shape(`S (?:runs|${IS} (?:on|built with)) V`, tool("some")),
  shape(`S (?:runs? on|${IS} (?:written in|hosted on|deployed (?:on|to))) V`, tool("one")),
  shape("(?:use|(?:install|test|lint|format|build) with) V", tool("some")),
  change(`S ${DID}${ADOPTED} ${FROM_TO} V(?: for D)?`, tool("some")),
  change(`we ${DID}replaced .+ with V`, tool("some")),
  change(`we ${DID}${ADOPTED} S ${FROM_TO} V`, tool("some")),

  shape(`S (?:lives?|${IS} (?:based|living|located)) in V`, location),
  change(`S ${DID}(?:moved|relocated) ${FROM_TO} V`, location),
  shape("S works? (?:at|for) V", named("employer")),
  shape("S works? as an? V", (entity, value) =>
    FEW_WORDS.test(value) ? one(entity, "occupation", value) : undefined,
  ),
  shape("S reports? to V", named("manager")),
  shape(`S ${IS} owned by V`, named("owner")),
  shape("V owns (?!an? )S", named("owner")),
  shape(`S ${IS} assigned to V`, named("assignee")),

  shape("S prefers? V(?: (?:over|to) \\S+(?: \\S+)?)?(?: (?:for|in) D)?", preference),
  shape(`S ${IS} allergic to V`, several("allergy")),
  shape("S (?<detail>support|require|like|eat|drink)s? V", (entity, value, verb) =>
    several(`${verb}s`)(entity, value, undefined),
  ),
  shape("S depends? on V", several("depends on")),
];

/** Notes without a verb: "port 8080", "timeout 30s", "Postgres 16". Within a longer text they are items of some list. */
export const NOTES: readonly Shape[] = [
  shape("(?<subject>(?:\\w+ )?(?:port|timeout)) (?<value>\\d+ ?[a-z]{0,7})", attribute),
  shape("(?<value>[a-z.]+ v?\\d[\\d.]*)", tool("some")),
];

/** "ENTITY PHRASING VALUE" and "ENTITY's PHRASING is VALUE", for the predicates that the settings add. */
export function shapesOf(vocabulary: Vocabulary): Shape[] {
  return Object.entries(vocabulary).flatMap(([predicate, { phrasings = [], values = "one" }]) => {
    const said = [...phrasings, predicate.replaceAll("_", " ")]
      .map((phrasing) => phrasing.toLowerCase().replace(/[^\p{L}\p{N} ]/gu, "."))
      .join("|");
    const read: Shape["read"] = (entity, value) => ({ entity, predicate, value, holds: values });
    return [
      shape(`(?:the|our) (?:${said}) (?:of|for) S ${IS} V`, read),
      shape(`(?:the|our|S) (?:${said})(?: ${IS})? V`, read),
    ];
  });
}

function shape(template: string, read: Shape["read"]): Shape {
  const source = template
    .replace(/(?<!\\)\bS\b/, "(?<subject>.+?)")
    .replace(/\bV\b/, "(?<value>.+?)")
    .replace(/\bD\b/, "(?<detail>.+)");
  return { pattern: new RegExp(`^${source}$`, "i"), read };
}

function change(template: string, read: Shape["read"]): Shape {
  return { ...shape(template, read), changes: true };
}

function one(entity: string, predicate: string, value: string): Reading {
  return { entity, predicate, value, holds: "one" };
}

/** The kind of figure that a value is, if it is nothing else. */
function kindOfFigure(value: string): string | undefined {
  const quantity = quantityIn(value);
  return quantity?.text === value ? quantity.kind : undefined;
}

/** "The timeout is 30 s" gives a value, and "the timeout is short" only remarks on it. */
function attribute(subject: string, value: string): Reading | undefined {
  const named = asAttribute(subject);
  const head = singular(named.predicate.split(/[ _]/).at(-1) ?? "");
  if (FAVOURITE.test(subject))
    return FEW_WORDS.test(value) || NAME.test(value) ? one(named.entity, named.predicate, value) : undefined;
  const isValue =
    kindOfFigure(value) !== undefined ||
    categoryOf(value) !== undefined ||
    [NAME, ADDRESS, IDENTIFIER].some((form) => form.test(value)) ||
    (WORDED_ATTRIBUTES.has(named.predicate) && /^[a-z]+(?<!ed|able)$/.test(value));
  if (!isValue || !ATTRIBUTES.has(head)) return undefined;
  return versioned(one(named.entity, named.predicate, value));
}

/** `db.pool = 20`, `LOG_LEVEL=debug`. */
function setting(key: string, value: string): Reading | undefined {
  const isKey = /^(?!self\.|this\.)\w+(?:[._]\w+)+$/.test(key);
  const { entity, predicate } = asAttribute(key);
  return isKey && /^[^\s(){}[\];=,]+$/.test(value) ? one(entity, predicate, value) : attribute(key, value);
}

/** Parts "API rate limit" into the entity "API" and the predicate "rate limit". */
function asAttribute(subject: string): { entity: string; predicate: string } {
  const words = subject.split(subject.includes(" ") ? " " : /\.(?=[^.]+$)/);
  const lastTwo = words.slice(-2).join(" ").toLowerCase();
  const liked = words.findIndex((word) => FAVOURITE.test(`${word} `));
  const isCompound =
    WORDED_ATTRIBUTES.has(lastTwo) ||
    /^(?:rate limit|tech lead|package manager|\w+ (?:number|address))$/.test(lastTwo);
  const cut = liked >= 0 ? liked : isCompound ? -2 : -1;
  return {
    entity: words.slice(0, cut).join(" ") || PROJECT,
    predicate: words.slice(cut).join(" ").toLowerCase(),
  };
}

/** "The Node version is 20" says the same as "we use Node 20". */
export function versioned<Fact extends Pick<Reading, "entity" | "predicate" | "value">>(fact: Fact): Fact {
  const words = fact.entity.split(" ");
  const product = words.pop() ?? "";
  const predicate = fact.predicate === "version" ? CATEGORIES.get(product.toLowerCase()) : undefined;
  if (predicate === undefined) return fact;
  const value = `${product} ${fact.value.replace(/^(?:version )?v?/, "")}`;
  return { ...fact, entity: words.join(" ") || PROJECT, predicate, value, holds: "some" };
}

/** "The repo is public". "I am off" and "we are open" are turns of phrase. */
function state(entity: string, value: string): Reading | undefined {
  const predicate = STATES.get(value);
  const isIdiom = /^(?:on|off|true|false)$/.test(value) && !/\b(?:flag|mode)\b|_/.test(entity);
  return predicate && !isIdiom ? one(entity, predicate, value) : undefined;
}

function port(entity: string, value: string): Reading | undefined {
  return /^\d{2,5}$/.test(value) ? one(entity, "port", value) : undefined;
}

function measured(predicate: string, kind: string): Shape["read"] {
  return (entity, value) => (kindOfFigure(value) === kind ? one(entity, predicate, value) : undefined);
}

/** "On Fridays" is a habit, where "on Friday" may be one occasion. */
function schedule(entity: string, value: string, activity = ""): Reading | undefined {
  const kind = kindOfFigure(value);
  const recurs = kind === "day" ? /^every |s$/.test(value) : kind === "time" || kind === "frequency";
  return recurs ? one(entity, `${activity} ${kind}`.trim(), value) : undefined;
}

/** Only a well-known tool is read, since its kind says which other tools it could replace. */
function tool(holds: Holds): Shape["read"] {
  return (subject, value, purpose) => {
    const category = categoryOf(value);
    if (category === undefined || (purpose !== undefined && !FEW_WORDS.test(purpose))) return undefined;
    const entity = /^(?:repo|repository|monorepo|code)$/i.test(subject) ? PROJECT : subject;
    if (purpose === undefined) return { entity, predicate: category, value, holds };
    // "Redis for caching" names the cache, and "Redis for sessions" only the cache of the sessions.
    const isGeneral = wordsOf(purpose).every((word) => wordsOf(category).includes(word));
    return one(entity, isGeneral ? category : `${category} for ${purpose}`, value);
  };
}

function named(predicate: string): Shape["read"] {
  return (entity, value) =>
    (NAME.test(value) && (predicate === "employer" || !categoryOf(value))) || TEAM.test(value)
      ? one(entity, predicate, value)
      : undefined;
}

function location(entity: string, value: string): Reading | undefined {
  const isPlace = NAME.test(value) && !NO_PLACES.has(value.toLowerCase().split(" ").at(-1) ?? "");
  return isPlace && !categoryOf(value) ? one(entity, "location", value) : undefined;
}

/** Only options of one kind exclude each other: tea replaces coffee, and says nothing about tabs. */
function preference(entity: string, value: string, qualifier: string | undefined): Reading | undefined {
  if (!FEW_WORDS.test(value) || !FEW_WORDS.test(qualifier ?? value)) return undefined;
  const kind =
    TASTES.get(value.toLowerCase().replace(/ (?:seats?|answers|replies|meetings|food|units)$/, "")) ??
    categoryOf(value);
  return {
    entity,
    predicate: kind ? `preferred ${kind}` : "preference",
    value,
    holds: kind ? "one" : "many",
    qualifier: qualifier === kind ? undefined : qualifier,
  };
}

/** These add up. They are read so that a later denial finds what it denies. */
function several(predicate: string): Shape["read"] {
  return (entity, value) => (FEW_WORDS.test(value) ? { entity, predicate, value, holds: "many" } : undefined);
}
