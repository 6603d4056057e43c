import { z } from "zod";
import { HardwonError, type Warning } from "../core/errors.ts";
import { environmentSchema, type Preconditions } from "../core/records/environment.ts";
import { checkPreconditions, PARTS, type Part } from "./check-preconditions.ts";
import { GRAMMAR } from "./condition.ts";
import { findContradictions } from "./contradictions.ts";
import { explainClause } from "./explain.ts";
import { isDetectable } from "./keys.ts";
import { nearestForm } from "./nearest-form.ts";
import { nearestKey } from "./nearest-key.ts";
import { parseCondition } from "./parse.ts";

const MOST_CONDITIONS = 100;
const condition = z.string().max(2000);
const conditions = z.union([z.array(condition).max(MOST_CONDITIONS), condition]);

export const preconditionsInputSchema = z.strictObject({
  must: conditions.describe(`All must be true. ${GRAMMAR}`),
  must_not: conditions.describe("All must be false. May be []"),
  typical_env: z
    .union([environmentSchema, z.string()])
    .describe("Where it was learned: facts, or a sentence"),
});

export type PreconditionsInput = z.input<typeof preconditionsInputSchema>;

const EXAMPLE =
  'For example: { "must": ["renderer = dom"], "must_not": [], "typical_env": { "renderer": "dom" } }.';

/**
 * Preconditions in their stored form, with a warning for each condition that detection can't settle.
 * Throws `invalid_input` for a missing part, an empty `must`, a contradiction or an atypical `typical_env`.
 */
export function acceptPreconditions(input: Partial<PreconditionsInput> | undefined): {
  preconditions: Preconditions;
  warnings: Warning[];
} {
  const { must, must_not, typical_env } = input ?? {};
  if (must === undefined || must_not === undefined || typical_env === undefined) {
    const missing = Object.entries({ must, must_not, typical_env }).filter(([, part]) => part === undefined);
    refuse(missing.map(([name]) => `preconditions.${name} is required`).join("; "), EXAMPLE);
  }
  const preconditions = { must: asList(must), must_not: asList(must_not), typical_env };
  if (preconditions.must.length === 0) {
    refuse("preconditions.must is empty, so nothing says where the lesson applies", EXAMPLE);
  }
  refuseContradictions(preconditions);
  const warnings = PARTS.flatMap((part) =>
    preconditions[part].flatMap((text) => warningFor(part, text) ?? []),
  );
  return { preconditions, warnings };
}

function asList(given: string | string[]): string[] {
  return [...new Set([given].flat().map((text) => text.trim()))].filter(Boolean);
}

function refuseContradictions(preconditions: Preconditions): void {
  const contradictions = findContradictions(preconditions);
  if (contradictions.length > 0) {
    refuse(
      `The preconditions hold a contradiction: ${contradictions.join("; ")}`,
      "The lesson could never apply. Drop or change one of them; for alternatives write KEY in (A, B).",
    );
  }
  if (typeof preconditions.typical_env === "string") return;
  const { blocking } = checkPreconditions(preconditions, preconditions.typical_env);
  const broken = blocking.filter(({ reason }) => reason !== "unknown").map(explainClause);
  if (broken.length > 0) {
    refuse(
      `preconditions.typical_env contradicts the lesson's own conditions: it ${broken.join("; it ")}`,
      "Describe a place where the lesson applies, or correct the conditions.",
    );
  }
}

function warningFor(part: Part, text: string): Warning | undefined {
  const parsed = parseCondition(text);
  if (parsed.kind === "prose") {
    const form = nearestForm(text);
    const move = form?.negated ? `, in ${part === "must" ? "must_not" : "must"}` : "";
    const advice = form
      ? `The nearest valid form is: ${form.condition}${move}`
      : "For example: renderer = dom";
    return {
      code: "prose_condition",
      message: `Code can't check "${text}", so it blocks the lesson until a caller answers it through confirm. The grammar is: ${GRAMMAR}. ${advice}`,
    };
  }
  if (isDetectable(parsed.key)) return undefined;
  return {
    code: "unknown_key",
    message: `No detector supplies the key ${parsed.key}, so "${text}" blocks the lesson unless a caller gives it in environment. The nearest known key is ${nearestKey(parsed.key)}.`,
  };
}

function refuse(problem: string, hint: string): never {
  throw new HardwonError("invalid_input", `${problem}.`, hint);
}
