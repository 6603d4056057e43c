import type { z } from "zod";
import { HardwonError, tooLarge } from "../core/errors.ts";
import { parseInput } from "../core/parse-input.ts";
import type { Operation } from "./operation.ts";
import { fieldAt, sanitiseInput } from "./sanitise-input.ts";

/** For each call that takes a project or a folder and is given none. */
export interface Defaults {
  project?: string | undefined;
  cwd?: string | undefined;
}

/** A call's input with its defaults, cleaned and masked: as plain JSON, and as the handler gets it. */
export function readInput(
  defaults: Defaults,
  operation: Operation,
  given: unknown = {},
): { sanitised: Record<string, unknown>; input: Record<string, unknown> } {
  const fields = withDefaults(defaults, operation, asObject(operation, given));
  const sanitised = sanitiseInput(fields, { mask: !operation.masksItself });
  return { sanitised, input: parseFields(operation, sanitised) };
}

export function asObject({ name }: Operation, given: unknown): Record<string, unknown> {
  if (given !== null && typeof given === "object" && !Array.isArray(given)) return { ...given };
  throw new HardwonError(
    "invalid_input",
    `The input for ${name} must be an object of named fields.`,
    'Pass something like { "query": "…" }.',
  );
}

/** The default folder says nothing about another project, so a call that names one is not detected there. */
function withDefaults(
  defaults: Defaults,
  operation: Operation,
  input: Record<string, unknown>,
): Record<string, unknown> {
  if (operation.storeWide?.(input)) return input;
  const elsewhere = input.project !== undefined && input.project !== defaults.project;
  if ("project" in operation.input.shape) input.project ??= defaults.project;
  if ("cwd" in operation.input.shape && !elsewhere) input.cwd ??= defaults.cwd;
  return input;
}

/** Throws `too_large` when all that is wrong is the length of texts or lists, and else `invalid_input`. */
function parseFields(operation: Operation, fields: Record<string, unknown>): Record<string, unknown> {
  const result = operation.input.safeParse(fields);
  if (result.success) return result.data;
  const excesses = result.error.issues.filter(isTooLong);
  const [first] = excesses;
  if (!first || excesses.length < result.error.issues.length) {
    return parseInput(operation.input, fields, `input for ${operation.name}`);
  }
  throw tooLarge({
    field: fieldAt(first.path),
    limit: Number(first.maximum),
    unit: first.origin === "string" ? "characters" : "items",
    size: Object(first.path.reduce<unknown>((value, key) => Object(value)[key], fields)).length,
  });
}

function isTooLong(issue: z.core.$ZodIssue): issue is z.core.$ZodIssueTooBig {
  return issue.code === "too_big" && (issue.origin === "string" || issue.origin === "array");
}
