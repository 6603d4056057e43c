import { nameOf } from "../english/noun-phrase.ts";
import { quantityIn } from "../english/quantities.ts";
import { CHANGE_VERBS } from "../lexicon/verbs.ts";
import { wordSet } from "../lexicon/word-list.ts";
import { readAttribute } from "./attribute.ts";
import { readPreference } from "./preference.ts";
import { type Reading, type Rule, type Statement, standsAlone } from "./reading.ts";
import { categoryOf, readUse, versioned } from "./usage.ts";

const ADOPTING = wordSet("switch migrate upgrade downgrade convert");

/** When one of these moves, it is in a new place and has not become a new thing. */
const MOVABLE = wordSet("office headquarter database host bucket file config doc script module");

/** "The port changed to 9090", "we upgraded to Node 22", "billing migrated to MySQL". */
export const change: Rule = (statement) => {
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
