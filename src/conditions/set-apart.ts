import type { Environment } from "../core/records/environment.ts";
import { factOf } from "./facts.ts";
import { familyOf, isVersionKey } from "./keys.ts";
import { readVersion } from "./read-version.ts";
import { isCallersOwn, type Trait } from "./shared-traits.ts";

/** Any two projects differ in dozens of these, so one that happens to divide the evidence proves little. */
const PLENTIFUL = ["dep", "tool", "file"];
/** Like a caller's own keys, these vary apart from one another and from what a project is made of. */
const CIRCUMSTANCES = ["os", "ci", "arch", "runtime"];
const MOST_TIES = 3;

/** As few of `reserve` as shut out the rivals that `chosen` lets through. */
export function explainTheRest(chosen: readonly Trait[], reserve: readonly Trait[]): Trait[] {
  const best = mostTelling(chosen, reserve);
  return best ? [best, ...explainTheRest([...chosen, best], reserve)] : [];
}

/**
 * The same for traits that nothing points to, given likeliest first. One trait that explains all the rivals is
 * believed before several that each explain some, and a list of a caller's own values comes last, since any
 * key whose values never repeat would make one.
 */
export function explainByIncidentals(chosen: readonly Trait[], incidentals: readonly Trait[]): Trait[] {
  const likely = incidentals.filter(({ listed, condition }) => !(listed && isCallersOwn(condition.key)));
  const found = explainByLikely(chosen, likely);
  return withoutRedundant(chosen, [...found, ...explainTheRest([...chosen, ...found], incidentals)]);
}

function explainByLikely(chosen: readonly Trait[], likely: readonly Trait[]): Trait[] {
  const left = [...new Set(likely.flatMap((trait) => gainOf(trait, chosen)))];
  if (left.length === 0) return [];
  const whole = presentFirst(likely.filter((trait) => gainOf(trait, chosen).length === left.length));
  if (whole.length > 0) return likeliestOf(whole);
  const partial = mostTelling(
    chosen,
    likely.filter((trait) => !isPlentiful(trait)),
  );
  return partial ? [partial, ...explainByLikely([...chosen, partial], likely)] : [];
}

/**
 * Of traits that each explain everything, the first and those that are as likely: nothing says which of them is the
 * coincidence, so the lesson asks for each. A key whose values also recur among the rivals is likelier than one whose
 * don't, and a range of a caller's own comes last, since any number that grows from one project to the next makes one.
 */
function likeliestOf(whole: readonly Trait[]): Trait[] {
  const [first] = whole as [Trait];
  const peers = whole.filter(
    (trait) => isPresent(trait) === isPresent(first) && kindOf(trait) === kindOf(first),
  );
  const preferred = isPlentiful(first)
    ? []
    : [
        peers.filter(recursAmongRivals),
        peers.filter(({ condition }) => condition.kind === "in" || !isCallersOwn(condition.key)),
      ];
  return (preferred.find((some) => some.length > 0) ?? peers).slice(0, MOST_TIES);
}

function kindOf({ condition: { key } }: Trait): string {
  return isCallersOwn(key) || CIRCUMSTANCES.includes(familyOf(key)) ? "circumstance" : familyOf(key);
}

/** Whether no rival project is alone in its value. A version goes by its major number. */
function recursAmongRivals({ condition, excludes }: Trait): boolean {
  const factIn = (rival: Environment): string => {
    const fact = String(factOf(rival, condition.key));
    return isVersionKey(condition.key) ? String(readVersion(fact)?.parts[0]) : fact;
  };
  return excludes.every((rival) =>
    excludes.some((other) => other.project !== rival.project && factIn(other) === factIn(rival)),
  );
}

/** Drops a trait that a later one outdoes. */
function withoutRedundant(chosen: readonly Trait[], found: readonly Trait[]): Trait[] {
  return found.filter((trait) => {
    const own = gainOf(trait, chosen);
    const outdoes = (other: Trait): boolean =>
      gainOf(other, chosen).length > own.length && own.every((rival) => other.excludes.includes(rival));
    return !found.some(outdoes);
  });
}

function mostTelling(chosen: readonly Trait[], traits: readonly Trait[]): Trait | undefined {
  const gain = (trait: Trait): number => gainOf(trait, chosen).length;
  return presentFirst(traits.filter(gain)).sort((a, b) => gain(b) - gain(a))[0];
}

/** What the successes have says more than what they lack, since many other places lack it too. */
function presentFirst(traits: readonly Trait[]): Trait[] {
  return traits.toSorted((a, b) => Number(isPresent(b)) - Number(isPresent(a)));
}

/** Not being in CI says as much as being there. */
function isPresent({ holds, condition }: Trait): boolean {
  return holds || condition.key === "ci";
}

function gainOf({ excludes }: Trait, chosen: readonly Trait[]): Environment[] {
  return excludes.filter((rival) => !chosen.some((trait) => trait.excludes.includes(rival)));
}

function isPlentiful({ condition }: Trait): boolean {
  return PLENTIFUL.includes(familyOf(condition.key));
}
