import {
  checkPreconditions,
  conditionFor,
  factOf,
  familyOf,
  induceConditions,
  isCallersOwn,
  keysIn,
} from "../../conditions/index.ts";
import type { Environment, Preconditions } from "../../core/records/environment.ts";

const NO_PROJECT = "The set-up is that of the sessions that this was learned from";

/** Where a lesson held, where it didn't, and the keys that it has to do with. */
export interface Grounds {
  held: Environment[];
  elsewhere: Environment[];
  relevant: string[];
  /** Keys that count only where they set it apart from `elsewhere`. */
  suspects?: string[];
  /** What its error shows to be missing. */
  absent?: Environment;
}

/**
 * A lesson starts as narrow as its evidence: its project, the recorded facts that it involves, whatever sets it
 * apart from `elsewhere`, and the absence of what was missing.
 */
export function projectConditions(grounds: Grounds): Preconditions {
  const project = grounds.held[0]?.project;
  const given = typeof project === "string" ? [conditionFor("project", project)] : [];
  const none = { must: given.length > 0 ? given : [NO_PROJECT], must_not: [], typical_env: {} };
  return withAbsent(induced(grounds, given) ?? none, grounds);
}

/**
 * The conditions of a lesson for every project. If it involves no fact that its projects share, the first of the
 * broad ones that they do share stands in. Undefined when they have nothing in common.
 */
export function sharedConditions(grounds: Grounds): Preconditions | undefined {
  const broad = [...keysIn(grounds.held).filter(isCallersOwn), "renderer", "lang"];
  for (const relevant of [grounds.relevant, ...broad.map((key) => [...grounds.relevant, key])]) {
    const conditions = induced({ ...grounds, relevant }, []);
    if (conditions) return withAbsent(conditions, { ...grounds, absent: checkableAbsences(grounds) });
  }
  return undefined;
}

/**
 * A project remembers what it was seen to lack, but a new one has only the facts that its caller gives. If the runs
 * came with no such facts, neither will later calls, and a condition on one would block the lesson everywhere.
 */
function checkableAbsences({ held, absent = {} }: Grounds): Environment {
  const isTool = (key: string): boolean => familyOf(key) === "tool";
  const speaksOf = (environment: Environment, key: string): boolean =>
    factOf(environment, key) !== undefined || (isTool(key) && keysIn([environment]).some(isTool));
  return Object.fromEntries(
    Object.entries(absent).filter(([key]) => held.some((environment) => speaksOf(environment, key))),
  );
}

export function mayApply(conditions: Preconditions, environment: Environment): boolean {
  return checkPreconditions(conditions, environment).blocking.every(({ reason }) => reason === "unknown");
}

function induced(
  { held, elsewhere, relevant, suspects, absent = {} }: Grounds,
  given: string[],
): Preconditions | undefined {
  const keys = [...new Set(relevant)].filter((key) => !(key in absent));
  return induceConditions({ worked: held, failed: elsewhere, relevant: keys, suspects, given });
}

function withAbsent({ must, must_not, typical_env }: Preconditions, { absent = {} }: Grounds): Preconditions {
  const missing = Object.keys(absent)
    .sort()
    .map((key) => conditionFor(key, null));
  return {
    must,
    must_not: [...new Set([...must_not, ...missing])],
    typical_env: { ...(typeof typical_env === "object" && typical_env), ...absent },
  };
}
