import type { Environment } from "../../core/records/environment.ts";

const REASONS = {
  discards: "may discard work or data",
  kills: "stops processes or services",
  privileges: "raises privileges or changes who may do what",
  weakens: "weakens a check",
  outside: "reaches outside the project",
  secrets: "handles secrets",
  controls: "changes what governs agents, git or CI",
  unknown: "is not known to be harmless",
} as const;

export type HarmKind = keyof typeof REASONS;

/** Why a step may not reach an agent before a maintainer has read it. */
export interface Harm {
  kind: HarmKind;
  /** A clause that quotes the part to blame: "`git reset` may discard work or data". */
  reason: string;
}

/** What is known of the project that a call ran in. With less of it, fewer calls are known to be harmless. */
export interface ProjectEvidence {
  /** Its folder. Without it, every absolute path counts as outside. */
  root?: string | undefined;
  /** Its `dep.*` keys say which packages are the project's own tools. */
  environment?: Environment | undefined;
  /** What its tasks run, by name, such as package.json's `scripts`. */
  scripts?: Readonly<Record<string, string>> | undefined;
}

/** The evidence, and where the `cd`s of a command have led so far. */
export interface Place extends ProjectEvidence {
  folder: string;
}

const LONGEST_QUOTE = 60;

export function harm(kind: HarmKind, culprit: string): Harm {
  const quote = culprit
    .replace(/[`\s]+/g, " ")
    .trim()
    .slice(0, LONGEST_QUOTE)
    .toWellFormed();
  return { kind, reason: `\`${quote}\` ${REASONS[kind]}` };
}

/** The reason of a kind of harm that quotes nothing, for readers who may not see the step. */
export function describeHarm(kind: HarmKind): string {
  return REASONS[kind];
}

/** The first harm that has a name, or else the first that is merely unknown. */
export function worst(harms: readonly (Harm | undefined)[]): Harm | undefined {
  return harms.find((one) => one && one.kind !== "unknown") ?? harms.find((one) => one !== undefined);
}
