import { nameOf, thingOf } from "../english/noun-phrase.ts";
import { CHANGE_VERBS } from "../lexicon/verbs.ts";
import { readAttribute, versioned } from "./attribute.ts";
import { readPreference } from "./preference.ts";
import { type Rule, type Statement, standsAlone } from "./reading.ts";
import { categoryOf, readUse } from "./usage.ts";

const PARTICLES = /^(?:(?:back|over|up|down|out|forward|away) )+/;
const PREPOSITION = /^(?:from|to|onto|off|at|in|on|by|with|for|under|back|over|up|down|out) /;

/**
 * Restates what someone did to a thing as a statement about the thing, with its new value alone:
 * "we raised the timeout from 30 s to 60 s" becomes "the timeout raised to 60 s".
 */
export function aboutTheThing(statement: Statement): Statement {
  const { verb, object, passive } = statement;
  if (object.startsWith("support for ")) return statement;
  const about = (phrase: string, changes: Partial<Statement>): Statement => {
    const thing = thingOf(phrase, statement.speaker);
    return thing
      ? { ...statement, thing, subject: phrase, passive: true, ...changes }
      : { ...statement, object: "" };
  };

  if (!passive && /^(?:enable|disable)$/.test(verb)) return about(object, { object: "" });
  const [, before, switched, after] =
    /^(?:(on|off) )?(.+?)(?: (?:back )?(on|off|public|private|optional))?$/.exec(object) ?? [];
  if (
    /^(?:turn|switch|make)$/.test(verb) &&
    switched &&
    (before ?? after) &&
    !/^(?:back|to)$/.test(switched)
  ) {
    return about(switched, { object: before ?? after ?? "" });
  }
  if (verb === "use" && passive && /^(?:for|as) /.test(object)) {
    return about("we", { passive: false, object: `${statement.subject} ${object}` });
  }
  if (verb === "replace") return replacement(statement, about);
  if (/^(?:drop|remove)$/.test(verb) && !passive && categoryOf(object))
    return { ...statement, verb: "use", negated: true };

  const moving = CHANGE_VERBS.has(verb) || (verb === "go" && /^(?:up|down|from|back to) /.test(object));
  if (
    !moving &&
    !(statement.thing.head === "" && /^(?:host|keep|store|retain|cap|limit|hold|schedule)$/.test(verb))
  )
    return statement;
  const [, moved, rest] = PREPOSITION.test(object)
    ? []
    : (/^(.+?) ((?:from|to|back|over|up|down|at|in|on) .+)$/.exec(object) ?? []);
  const restated =
    moved && rest && !/^(?:jobs|house|teams)$/.test(moved) ? about(moved, { object: rest }) : statement;
  if (!moving) return restated;
  const path = restated.object.replace(PARTICLES, "");
  const forward = /^(?:from|off) (.+?) (?:to|onto) (.+)$/.exec(path);
  const backward = /^to (.+?) (?:from|instead of) (.+)$/.exec(path);
  const [former, value] = forward ? [forward[1], forward[2]] : [backward?.[2], backward?.[1]];
  const left = /^(?:from|off(?: of)?) (.+)$/.exec(path)?.[1];
  if (!value && left && categoryOf(left))
    return { ...restated, verb: "use", passive: false, object: left, negated: true };
  return { ...restated, verb: verb === "go" ? "change" : verb, object: value ? `to ${value}` : path, former };
}

/** "We replaced Jest with Vitest", "Jest was replaced by Vitest", "Vitest replaced Jest", "Kim replaced Lee as lead". */
function replacement(
  statement: Statement,
  about: (phrase: string, changes: Partial<Statement>) => Statement,
): Statement {
  const { subject, object, passive } = statement;
  const post = /^.+? as (?:the |our )?(.+)$/.exec(object)?.[1];
  if (post && !passive && !object.includes(" with "))
    return { ...statement, verb: "be", object: `the ${post}` };
  const both = /^(.+?) (?:with|by) (.+)$/.exec(passive ? `${subject} ${object}` : object);
  const changes = { verb: "switch", object: `to ${both?.[2] ?? subject}`, former: both?.[1] ?? object };
  return both && !passive ? { ...statement, ...changes } : about("we", changes);
}

/** "The port changed to 9090", "we upgraded to Node 22", "billing migrated to MySQL". */
export const change: Rule = (statement) => {
  const { verb, object, thing } = statement;
  if (!CHANGE_VERBS.has(verb) || /^(?:reassign|hand)$/.test(verb)) return undefined;
  const value = verb === "become" ? object : /^(?:to|at|in) (?:using )?(.+)$/.exec(object)?.[1];
  if (value === undefined || (verb === "rename" && !/^(?:branch|bucket|name)$/.test(thing.head)))
    return undefined;

  const numbered = /^(?:version )?v?\d+(?:\.[\dx]+)*$/.test(value);
  const release =
    /^(?:upgrade|downgrade|pin|roll)$/.test(verb) ||
    categoryOf(thing.words.at(-1) ?? "") !== undefined ||
    /^v|\..*\./.test(value);
  if (numbered && release && thing.head !== "version") {
    return [versioned({ entity: nameOf(thing), predicate: "version", value, holds: "one" })];
  }
  const product = categoryOf(value.split(/ (?:for|as) /)[0] ?? "") !== undefined;
  // What a person switches to is what they use, and what they prefer.
  const personal = verb === "switch" && thing.head === "" && thing.words.length > 0;
  const liked = personal ? readPreference(nameOf(thing), value).filter((fact) => fact.holds === "one") : [];
  const user = categoryOf(nameOf(thing)) ? { ...statement, thing: { ...thing, words: [] } } : statement;
  if (product) return [...readUse(user, value, !statement.former), ...liked];
  if (
    /^(?:move|relocate|migrate)$/.test(verb) &&
    /^(?:office|headquarter|database|host|bucket)$/.test(thing.head)
  )
    return undefined;
  const attributed =
    thing.agent && /^(?:move|relocate|promote|become|transfer)$/.test(verb)
      ? undefined
      : readAttribute(statement, value);
  if (
    attributed ||
    !/^(?:switch|migrate|upgrade|downgrade|convert)$/.test(verb) ||
    !standsAlone(value) ||
    /^\d|team$/.test(value)
  )
    return attributed;
  return [...readUse(statement, value), ...liked];
};
