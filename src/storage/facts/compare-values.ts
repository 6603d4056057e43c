import type { Claim } from "../../core/records/fact.ts";
import { liesWithin } from "./lexicon/places.ts";

/** How the second of two values on one topic stands to the first. */
export type ValueRelation = "same" | "finer" | "coarser" | "different";

/** How far a figure may lie from an "about" and still be what was meant. */
const ROUGHNESS = 0.15;

export function compareValues(first: Claim, second: Claim): ValueRelation {
  if (first.value_key === second.value_key) return "same";
  const versions = /\bversion\b/.test(first.topic);
  if (refines(second.value_key, first.value_key, versions)) return "finer";
  return refines(first.value_key, second.value_key, versions) ? "coarser" : "different";
}

/** "Postgres 16" refines "Postgres", "3.12" the version "3", "Berlin" "Germany", and "212" "about 200". */
function refines(fine: string, coarse: string, versions: boolean): boolean {
  if (coarse.startsWith("~")) return isNear(fine, coarse.slice(1));
  if (liesWithin(fine.replace(/ [\d.]+$/, ""), coarse)) return true;
  if (/^[a-z]+-[a-z]+$/.test(coarse) && /^-?\d[a-z]?$/.test(fine.replace(coarse, ""))) return true;
  const words = fine.split(" ");
  const wanted = coarse.split(" ");
  if (words[0] === "new" && wanted[0] !== "new") return false;
  const numbered = versions || /^\p{L}/u.test(coarse);
  const covered = wanted.every((word) =>
    words.some((other) => other === word || (numbered && /\d$/.test(word) && other.startsWith(`${word}.`))),
  );
  return covered && (words.length > wanted.length || wanted.some((word) => !words.includes(word)));
}

function isNear(exact: string, rough: string): boolean {
  const FIGURE = /\d+(?:\.\d+)?/;
  if (exact.replace(FIGURE, "") !== rough.replace(FIGURE, "")) return false;
  const [a, b] = [Number(FIGURE.exec(exact)?.[0]), Number(FIGURE.exec(rough)?.[0])];
  return Math.abs(a - b) <= ROUGHNESS * b;
}
