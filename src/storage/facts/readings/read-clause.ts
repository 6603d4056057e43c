import type { Vocabulary } from "../../../core/settings/fact-settings.ts";
import type { Clause } from "../english/clauses.ts";
import { thingOf } from "../english/noun-phrase.ts";
import { ANYONE, VAGUE } from "../lexicon/nouns.ts";
import { attribute } from "./attribute.ts";
import { change } from "./change.ts";
import { identity } from "./identity.ts";
import { measure } from "./measure.ts";
import { preference } from "./preference.ts";
import type { Reading, Rule, Statement } from "./reading.ts";
import { relation } from "./relation.ts";
import { restate } from "./restate.ts";
import { duty, role } from "./roles.ts";
import { state } from "./state.ts";
import { categoryOf, usage } from "./usage.ts";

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
