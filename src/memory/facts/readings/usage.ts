import {
  ATTRIBUTES,
  CATEGORIES,
  isName,
  nameOf,
  PROJECT,
  SPELLINGS,
  singular,
  type Thing,
  VAGUE,
  wordsOf,
} from "../../../text/index.ts";
import {
  type Reading,
  type Rule,
  type Statement,
  splitLimit,
  standsAlone,
  withoutArticle,
} from "./reading.ts";

const THE_PROJECT = /^(?:repo|repository|monorepo|dependencies|packages|code)$/i;
const VERSIONED = /^(.+?)(?: version | v| |@)(\d+(?:\.[\dx]+)*)(?: LTS)?$/i;

/** Ways to say "uses". Those of the second kind name the only one, where the first leave room for others. */
const USES =
  /^(?:use|adopt|(?:rely|depend|run|be|build|base) on|(?:build|power|back) (?:with|by)|(?:install|test|lint|format|bundle|indent|deploy|manage|run)(?: \w+){0,2} (?:with|using|via|through)|(?:store|keep|track)(?: \w+){0,2} in|run|target|require|return) /;
const USES_ONLY =
  /^(?:write in|build in|host (?:on|at|by|with|in)|deploy (?:on|to)|license under|standardi[sz]e on|go with) /;

const DONE_BY =
  /^(?:send|store|keep|handle|manage|track|build|power|serve|provide|run|test|deploy|hash) (?:through|via|with|by|in|on|using) /;

const KEPT_IN = /^(?:store|keep) (?:(?:the|its|our|all) )?((?:\w+ ){1,2})in (.+)$/;
const STORES = /^(?:database|cache|object store)$/;

/** The role that a well-known thing fills, whatever version is named: "database" for "PostgreSQL 16". */
export function categoryOf(phrase: string): string | undefined {
  const name = withoutArticle(phrase).toLowerCase().replace(VERSIONED, "$1").replace("_case", "case");
  const category = CATEGORIES.get(SPELLINGS.get(name) ?? name);
  if (category || !name.includes(" ")) return category;
  if (/^\w+[ -]spaces?$/.test(name)) return "indentation";
  const [, first = "", noun = ""] = /^(.+) (\w+)$/.exec(name) ?? [];
  const named = CATEGORIES.get(SPELLINGS.get(first) ?? first);
  return named && [...wordsOf(named), "mode"].includes(wordsOf(noun)[0] ?? "") ? named : undefined;
}

/** "Billing runs on Postgres 16", "we use Redis for caching", "the app is written in Go". */
export const usage: Rule = (statement) => {
  const { verb, object, passive, thing } = statement;
  const phrase = `${verb} ${object}`;
  // Sessions can move from a cache to a database, so it is their place that is compared.
  const [, kept = "", store = ""] = KEPT_IN.exec(phrase) ?? [];
  if (STORES.test(categoryOf(store) ?? "") && !/^data\b/i.test(kept))
    return [{ entity: nameOf(thing), predicate: `${kept}location`, value: store, holds: "one" }];
  const only = USES_ONLY.exec(phrase) ?? (passive && verb !== "use" ? DONE_BY.exec(phrase) : null);
  const match = only ?? USES.exec(phrase);
  if (!match || (verb === "use" && passive)) return undefined;
  const used = phrase.slice(match[0].length);
  const known = categoryOf(splitLimit(used).value.split(" and ")[0] ?? "") !== undefined;
  if (!known && !/^(?:use |adopt |rely |run on|host )/.test(phrase) && !VERSIONED.test(used))
    return undefined;
  if (!known && verb === "host")
    return [{ entity: nameOf(thing), predicate: "host", value: used, holds: "one" }];
  const sole = only !== null || (known && phrase.startsWith("run on") && categoryOf(used) !== "os");
  return readUse(statement, used, sole);
};

/** The facts in a statement that its subject uses `phrase`. `sole` says that it has no other of the kind. */
export function readUse(statement: Statement, phrase: string, sole = false): Reading[] {
  const { thing, timing } = statement;
  const [, chosen = phrase, former = statement.former] =
    /^(.+?) (?:instead of|rather than|over) (.+)$/.exec(phrase) ?? [];
  const { value, limit } = splitLimit(chosen);
  if (!standsAlone(value) || (limit !== undefined && !standsAlone(withoutArticle(limit), 4))) return [];
  if (timing === "past" && categoryOf(value) === undefined) return [];
  const values = value
    .split(/,? and |, /)
    .map(withoutArticle)
    .filter((one) => !/^(?:the|an?|our|my)?$/.test(one));
  const facts = values.flatMap((one) => useOf(thing, one, limit, sole && values.length === 1));
  if (values.length > 1)
    return facts.map((fact) => ({ ...fact, holds: fact.holds === "one" ? "some" : fact.holds }));
  if (former === undefined || !standsAlone(former)) return facts;

  const [dropped] = useOf(thing, withoutArticle(former), limit, false);
  const replaced = facts[0]?.holds === "one" && facts[0].predicate === dropped?.predicate;
  if (!dropped || replaced) return facts;
  return [
    ...facts.map((fact) => ({ ...fact, timing: undefined })),
    { ...dropped, negated: true, timing: "changed" },
  ];
}

function useOf(thing: Thing, value: string, purpose: string | undefined, sole: boolean): Reading[] {
  const category = categoryOf(value);
  const entity = category && THE_PROJECT.test(nameOf(thing)) ? PROJECT : nameOf(thing);
  if (purpose !== undefined) return [forPurpose(entity, value, withoutArticle(purpose), category)];
  if (category)
    return [
      { entity, predicate: category, value, holds: sole || category === "indentation" ? "one" : "some" },
    ];

  const [, name, version] = VERSIONED.exec(value) ?? [];
  const [, kind, noun = ""] = /^(\S+) (\w+)$/.exec(value) ?? [];
  if (name === undefined && kind && ATTRIBUTES.has(noun)) {
    return [{ entity, predicate: noun, value: kind, holds: "some" }];
  }
  if (VAGUE.has(singular(noun || value)) && !isName(value)) return [];
  const uses: Reading = { entity, predicate: "uses", value, holds: "many" };
  return name && version
    ? [uses, { entity, predicate: `${name} version`, value: version, holds: "one" }]
    : [uses];
}

/** "Jest for testing" names the test runner, and "Jest for the SDK" names the SDK's. */
function forPurpose(entity: string, value: string, purpose: string, category: string | undefined): Reading {
  const roles = wordsOf(`${category ?? ""} ${GENERAL_PURPOSES[category ?? ""] ?? ""}`);
  const general = category !== undefined && wordsOf(purpose).every((word) => roles.includes(word));
  if (general) return { entity, predicate: category, value, holds: "one" };
  if (category === "indentation")
    return { entity, predicate: category, value, qualifier: purpose, holds: "one" };
  return { entity, predicate: category ? `${category} for ${purpose}` : purpose, value, holds: "one" };
}

const GENERAL_PURPOSES: Record<string, string> = {
  "package manager": "management dependencies installs installing",
  database: "storage persistence data primary main",
  queue: "messaging messages queueing",
  ci: "cd builds pipelines continuous integration",
  tracker: "issues tickets tracking",
  vcs: "version control",
};

/** "The Node version is 20" says the same as "we use Node 20". */
export function versioned(fact: Reading): Reading {
  const words = fact.entity.split(" ");
  const product = words.pop() ?? "";
  const predicate = fact.predicate === "version" ? categoryOf(product) : undefined;
  if (predicate === undefined) return fact;
  const value = `${product} ${fact.value.replace(/^(?:version )?v?/, "")}`;
  return { ...fact, entity: nameOf({ words }), predicate, value, holds: "some" };
}
