import { readFileSync } from "node:fs";
import { open } from "../../src/index.ts";

/** The kind and the action that each label expects. Those with no kind are no conflict. */
const EXPECTED = {
  update: ["temporal_update", "UPDATE"],
  preference: ["preference_change", "UPDATE"],
  scope: ["scope_difference", "KEEP_BOTH"],
  finer: ["precision_difference", "UPDATE"],
  coarser: ["precision_difference", "NOOP"],
  contradiction: ["logical_contradiction", "KEEP_BOTH"],
  sources: ["source_conflict", "KEEP_BOTH"],
  repeat: [null, "NOOP"],
  none: [null, "ADD"],
} as const;

export interface Pair {
  label: keyof typeof EXPECTED;
  older: string;
  newer: string;
}

export interface PairScore {
  pairs: number;
  real: number;
  reported: number;
  found: number;
  /** Of those found, how many have the right kind and action. */
  right: number;
  misses: string[];
}

export function readPairs(name: string): Pair[] {
  return readFileSync(new URL(`pairs/${name}.txt`, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => {
      const [label = "", older, newer] = line.split(" | ");
      if (!(label in EXPECTED) || !older || !newer) throw new Error(`Not a labelled pair: ${line}`);
      return { label: label as Pair["label"], older, newer };
    });
}

/** Retains each older statement in a project of its own, and weighs the newer one against it. */
export async function scorePairs(pairs: readonly Pair[]): Promise<PairScore> {
  const score: PairScore = { pairs: pairs.length, real: 0, reported: 0, found: 0, right: 0, misses: [] };
  const memory = await open({ db: ":memory:" });
  for (const [index, { label, older, newer }] of pairs.entries()) {
    const project = `pair-${index}`;
    const together = label === "contradiction" || label === "sources";
    await memory.retain({ project, text: older, source: "wiki", observation_date: "2025-01-10" });
    const { plan } = await memory.conflictResolve({
      project,
      text: newer,
      source: label === "sources" ? "runbook" : "wiki",
      observation_date: together ? "2025-01-10" : "2025-05-10",
    });
    const [kind, action] = EXPECTED[label];
    const step = plan.find((candidate) => candidate.kind !== null) ?? plan[0];
    const right = step?.kind === kind && step.action === action;
    score.real += Number(kind !== null);
    score.reported += Number(step?.kind != null);
    score.found += Number(kind !== null && step?.kind != null);
    score.right += Number(kind !== null && right);
    if (!right) score.misses.push(`${label} | ${older} | ${newer} → ${step?.kind} ${step?.action}`);
  }
  await memory.close();
  return score;
}
